import java.util.Collection;

public class Ballot {
    private String[] picks;

    public Ballot(String... ranking) {
        int n = ranking.length;
        if (n == 0) throw new IllegalArgumentException();
        picks = new String[n];
        for (int i = 0; i < n; i++) {
            if (ranking[i] == null || ranking[i].trim().equals("")) throw new IllegalArgumentException();
            for (int j = 0; j < i; j++) {
                if (picks[j].equals(ranking[i])) throw new IllegalArgumentException();
            }
            picks[i] = ranking[i];
        }
    }

    public int size() {
        return picks.length;
    }

    public String getChoice(int rank) {
        if (rank <= 0 || rank > picks.length) throw new IllegalArgumentException();
        return picks[rank - 1];
    }

    public String topChoice(Collection<String> running) {
        int i = 0;
        while (i < picks.length && !running.contains(picks[i])) i++;
        return i == picks.length ? null : picks[i];
    }

    public String toString() {
        String s = picks[0];
        for (int i = 1; i < picks.length; i++) s += " > " + picks[i];
        return s;
    }
}
