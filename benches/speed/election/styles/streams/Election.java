import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

public final class Election {
  private final List<String> options;
  private final Set<String> dropped = new HashSet<>();
  private final List<Ballot> ballots = new ArrayList<>();

  public Election(List<String> options) {
    checkArgument(options.size() >= 2, "Too few options");
    checkArgument(options.stream().distinct().count() == options.size(), "Duplicate options");
    this.options = List.copyOf(options);
  }

  public void cast(Ballot ballot) {
    checkState(dropped.isEmpty(), "Counting has started");
    var known = IntStream.rangeClosed(1, ballot.size()).mapToObj(ballot::getChoice).allMatch(options::contains);
    checkArgument(known, "Unknown option in " + ballot);
    ballots.add(ballot);
  }

  public int getBallotCount() {
    return ballots.size();
  }

  public List<String> getRemaining() {
    return options.stream().filter(o -> !dropped.contains(o)).toList();
  }

  public int votesFor(String option) {
    checkArgument(options.contains(option), "Unknown option " + option);
    return countWhere(option::equals);
  }

  public int getExhaustedCount() {
    return countWhere(Objects::isNull);
  }

  public String getMajority() {
    var live = countWhere(Objects::nonNull);
    return options.stream().filter(o -> votesFor(o) > live / 2.0).findAny().orElse(null);
  }

  public String eliminateWeakest() {
    var running = getRemaining();
    checkState(running.size() > 1, "Nothing left to eliminate");
    Comparator<String> byVotes = Comparator.comparingInt(this::votesFor);
    Comparator<String> byPosition = Comparator.comparingInt(options::indexOf);
    var loser = running.stream().min(byVotes.thenComparing(byPosition.reversed())).orElseThrow();
    dropped.add(loser);
    return loser;
  }

  public String findWinner() {
    checkState(!ballots.isEmpty(), "No ballots");
    return Optional.ofNullable(getMajority()).orElseGet(() -> {
      eliminateWeakest();
      return findWinner();
    });
  }

  private int countWhere(Predicate<String> test) {
    var running = getRemaining();
    return (int) ballots.stream().map(b -> b.topChoice(running)).filter(test).count();
  }

  private static void checkArgument(boolean ok, String message) {
    if (!ok) {
      throw new IllegalArgumentException(message);
    }
  }

  private static void checkState(boolean ok, String message) {
    if (!ok) {
      throw new IllegalStateException(message);
    }
  }
}
