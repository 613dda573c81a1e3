import java.util.*;

public class Election {
    private String[] names;
    private boolean[] out;
    private int numOut;
    private Ballot[] box = new Ballot[8];
    private int n;

    public Election(List<String> options) {
        names = options.toArray(new String[0]);
        out = new boolean[names.length];
        if (names.length < 2) throw new IllegalArgumentException();
        for (int i = 0; i < names.length; i++) {
            if (find(names[i]) != i) throw new IllegalArgumentException(); // duplicate
        }
    }

    private int find(String s) {
        for (int i = 0; i < names.length; i++) {
            if (names[i].equals(s)) return i;
        }
        throw new IllegalArgumentException(s);
    }

    // extra slot at the end is for the exhausted ones
    private int[] count() {
        int[] c = new int[names.length + 1];
        List<String> left = getRemaining();
        for (int i = 0; i < n; i++) {
            String top = box[i].topChoice(left);
            if (top == null) c[names.length]++;
            else c[find(top)]++;
        }
        return c;
    }

    public void cast(Ballot b) {
        if (numOut > 0) throw new IllegalStateException();
        for (int r = 1; r <= b.size(); r++) find(b.getChoice(r));
        if (n == box.length) box = Arrays.copyOf(box, n * 2);
        box[n++] = b;
    }

    public int getBallotCount() {
        return n;
    }

    public List<String> getRemaining() {
        List<String> res = new ArrayList<String>();
        for (int i = 0; i < names.length; i++) {
            if (!out[i]) res.add(names[i]);
        }
        return res;
    }

    public int votesFor(String option) {
        return count()[find(option)];
    }

    public int getExhaustedCount() {
        return count()[names.length];
    }

    public String getMajority() {
        int[] c = count();
        int half = (n - c[names.length]) / 2;
        for (int i = 0; i < names.length; i++) {
            if (c[i] > half) return names[i];
        }
        return null;
    }

    public String eliminateWeakest() {
        if (numOut == names.length - 1) throw new IllegalStateException();
        int[] c = count();
        int low = -1;
        for (int i = names.length - 1; i >= 0; i--) {
            if (out[i]) continue;
            if (low == -1 || c[i] < c[low]) low = i;
        }
        out[low] = true;
        numOut++;
        return names[low];
    }

    public String findWinner() {
        if (n == 0) throw new IllegalStateException();
        while (true) {
            String w = getMajority();
            if (w != null) return w;
            eliminateWeakest();
        }
    }
}
