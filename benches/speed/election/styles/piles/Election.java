import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

// Works like a hand count: every option has a pile, and the loser's pile gets dealt out again.
public class Election {
    private final Map<String, Deque<Ballot>> piles = new LinkedHashMap<>();
    private final Set<String> everyone;
    private int total = 0;
    private int binned = 0;
    private boolean closed = false;

    public Election(List<String> options) {
        for (String o : options) {
            if (piles.put(o, new ArrayDeque<>()) != null)
                throw new IllegalArgumentException(o + " listed twice");
        }
        if (piles.size() < 2)
            throw new IllegalArgumentException("not much of an election");
        everyone = Set.copyOf(options);
    }

    public void cast(Ballot ballot) {
        if (closed)
            throw new IllegalStateException("too late");
        for (int i = 0; i < ballot.size(); i++) {
            if (!everyone.contains(ballot.getChoice(i + 1)))
                throw new IllegalArgumentException("no write-ins");
        }
        total++;
        deal(ballot);
    }

    private void deal(Ballot ballot) {
        String target = ballot.topChoice(piles.keySet());
        if (target == null)
            binned++;
        else
            piles.get(target).push(ballot);
    }

    public int getBallotCount() { return total; }

    public int getExhaustedCount() { return binned; }

    public List<String> getRemaining() { return new ArrayList<>(piles.keySet()); }

    public int votesFor(String option) {
        if (!everyone.contains(option))
            throw new IllegalArgumentException("never heard of " + option);
        Deque<Ballot> pile = piles.get(option);
        return pile == null ? 0 : pile.size();
    }

    public String getMajority() {
        int needed = (total - binned) / 2 + 1;
        for (Map.Entry<String, Deque<Ballot>> e : piles.entrySet()) {
            if (e.getValue().size() >= needed)
                return e.getKey();
        }
        return null;
    }

    public String eliminateWeakest() {
        if (piles.size() == 1)
            throw new IllegalStateException("last one standing");
        closed = true;
        String loser = null;
        int smallest = Integer.MAX_VALUE;
        for (String o : piles.keySet()) {
            int height = piles.get(o).size();
            if (height <= smallest) {
                smallest = height;
                loser = o;
            }
        }
        Deque<Ballot> spare = piles.remove(loser);
        while (!spare.isEmpty())
            deal(spare.pop());
        return loser;
    }

    public String findWinner() {
        if (total == 0)
            throw new IllegalStateException("nobody voted");
        String winner;
        while ((winner = getMajority()) == null)
            eliminateWeakest();
        return winner;
    }
}
