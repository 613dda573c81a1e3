import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** One voter's ranking of some of the options, favourite first. A ballot never changes. */
public class Ballot {
    private final List<String> choices = new ArrayList<>();

    /** Throws IllegalArgumentException if there are no choices, or one is null, blank or repeated. */
    public Ballot(String... ranking) {
        if (ranking.length == 0) {
            throw new IllegalArgumentException("a ballot needs at least one choice");
        }
        for (String choice : ranking) {
            if (choice == null || choice.isBlank() || choices.contains(choice)) {
                throw new IllegalArgumentException("bad choice: " + choice);
            }
            choices.add(choice);
        }
    }

    public int size() {
        return choices.size();
    }

    /** Rank 1 is the favourite. Throws IllegalArgumentException if there is no such rank. */
    public String getChoice(int rank) {
        if (rank < 1 || rank > choices.size()) {
            throw new IllegalArgumentException("no such rank: " + rank);
        }
        return choices.get(rank - 1);
    }

    /** Returns the best-ranked choice that is still running, or null if there is none. */
    public String topChoice(Collection<String> running) {
        for (String choice : choices) {
            if (running.contains(choice)) {
                return choice;
            }
        }
        return null;
    }

    /** For example, "pizza > tacos > sushi". */
    @Override
    public String toString() {
        return String.join(" > ", choices);
    }
}
