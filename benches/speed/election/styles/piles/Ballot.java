import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.StringJoiner;

public class Ballot {
    private final String[] prefs;

    public Ballot(String... ranking) {
        prefs = ranking.clone();
        Set<String> seen = new HashSet<>();
        for (String p : prefs) {
            if (p == null || p.isBlank())
                throw new IllegalArgumentException("missing name");
            if (!seen.add(p))
                throw new IllegalArgumentException(p + " ranked twice");
        }
        if (seen.isEmpty())
            throw new IllegalArgumentException("empty ballot");
    }

    public int size() { return prefs.length; }

    public String getChoice(int rank) {
        try {
            return prefs[rank - 1];
        } catch (ArrayIndexOutOfBoundsException e) {
            throw new IllegalArgumentException("bad rank", e);
        }
    }

    public String topChoice(Collection<String> running) {
        return search(running, 0);
    }

    private String search(Collection<String> running, int from) {
        if (from == prefs.length)
            return null;
        return running.contains(prefs[from]) ? prefs[from] : search(running, from + 1);
    }

    @Override
    public String toString() {
        StringJoiner sj = new StringJoiner(" > ");
        for (String p : prefs)
            sj.add(p);
        return sj.toString();
    }
}
