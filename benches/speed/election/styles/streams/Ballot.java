import java.util.Arrays;
import java.util.Collection;
import java.util.List;

public final class Ballot {
  private final List<String> ranking;

  public Ballot(String... ranking) {
    this.ranking = Arrays.stream(ranking)
        .filter(s -> s != null && !s.isBlank())
        .distinct()
        .toList();
    if (this.ranking.isEmpty() || this.ranking.size() != ranking.length) {
      throw new IllegalArgumentException("Invalid ranking " + Arrays.toString(ranking));
    }
  }

  public int size() {
    return ranking.size();
  }

  public String getChoice(int rank) {
    if (rank < 1 || rank > size()) {
      throw new IllegalArgumentException("Rank %d is not in 1..%d".formatted(rank, size()));
    }
    return ranking.get(rank - 1);
  }

  public String topChoice(Collection<String> running) {
    return ranking.stream().filter(running::contains).findFirst().orElse(null);
  }

  @Override
  public String toString() {
    return ranking.stream().reduce((a, b) -> a + " > " + b).orElseThrow();
  }
}
