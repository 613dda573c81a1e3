import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** An instant-runoff election: the weakest option is dropped until one has a majority. */
public class Election {
    private final List<String> options;
    private final List<String> remaining;
    private final List<Ballot> ballots = new ArrayList<>();

    /** Throws IllegalArgumentException unless there are two or more options, all different. */
    public Election(List<String> options) {
        if (options.size() < 2 || new HashSet<>(options).size() != options.size()) {
            throw new IllegalArgumentException("need two or more different options");
        }
        this.options = new ArrayList<>(options);
        this.remaining = new ArrayList<>(options);
    }

    /** Records a ballot. It may name only known options, and voting closes at the first elimination. */
    public void cast(Ballot ballot) {
        if (remaining.size() < options.size()) {
            throw new IllegalStateException("voting has closed");
        }
        for (int rank = 1; rank <= ballot.size(); rank++) {
            requireKnown(ballot.getChoice(rank));
        }
        ballots.add(ballot);
    }

    public int getBallotCount() {
        return ballots.size();
    }

    /** Returns a snapshot of the options still running, in their original order. */
    public List<String> getRemaining() {
        return new ArrayList<>(remaining);
    }

    /** Returns how many ballots count for this option now (0 once it is eliminated). */
    public int votesFor(String option) {
        requireKnown(option);
        int votes = 0;
        for (Ballot ballot : ballots) {
            if (option.equals(ballot.topChoice(remaining))) {
                votes++;
            }
        }
        return votes;
    }

    /** Returns how many ballots have had all of their choices eliminated. */
    public int getExhaustedCount() {
        int exhausted = 0;
        for (Ballot ballot : ballots) {
            if (ballot.topChoice(remaining) == null) {
                exhausted++;
            }
        }
        return exhausted;
    }

    /** Returns the option with more than half of the unexhausted ballots, or null. */
    public String getMajority() {
        int active = ballots.size() - getExhaustedCount();
        for (String option : remaining) {
            if (2 * votesFor(option) > active) {
                return option;
            }
        }
        return null;
    }

    /** Drops and returns the option with the fewest votes; in a tie, the one listed last. */
    public String eliminateWeakest() {
        if (remaining.size() == 1) {
            throw new IllegalStateException("only one option is left");
        }
        String weakest = remaining.get(0);
        for (String option : remaining) {
            if (votesFor(option) <= votesFor(weakest)) {
                weakest = option;
            }
        }
        remaining.remove(weakest);
        return weakest;
    }

    /** Eliminates until there is a majority. Throws IllegalStateException if nobody voted. */
    public String findWinner() {
        if (ballots.isEmpty()) {
            throw new IllegalStateException("no ballots were cast");
        }
        while (getMajority() == null) {
            eliminateWeakest();
        }
        return getMajority();
    }

    private void requireKnown(String option) {
        if (!options.contains(option)) {
            throw new IllegalArgumentException("unknown option: " + option);
        }
    }
}
