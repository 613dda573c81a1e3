package mazegrade;

import java.io.PrintStream;
import java.util.BitSet;
import java.util.Random;

/** Reports each way that a TestStack goes, the first time, in a copy of its code that calls it at every branch. */
public final class Branches {
    private static final Random DICE = new Random();
    /** Null unless a TestStack is being tried. */
    private static PrintStream reports;
    private static BitSet taken = new BitSet();

    private Branches() {}

    static void begin() {
        reports = System.err;
        taken = new BitSet();
        DICE.setSeed(367);
    }

    /** What a copy draws on in place of chance: it gives the same in every run. */
    public static Random dice() {
        return DICE;
    }

    static void end() {
        reports = null;
    }

    /** Reports that a statement was reached. */
    public static void take(int branch) {
        if (!taken.get(branch)) {
            taken.set(branch);
            report("branch " + branch);
        }
    }

    /** Reports one branch for a false condition and the next for a true one, and returns the condition. */
    public static boolean test(int branch, boolean condition) {
        take(condition ? branch + 1 : branch);
        return condition;
    }

    /** The report stands between two control characters, so that it can be cut out of any line. */
    static void report(String text) {
        if (reports != null) {
            reports.print("\1" + text + "\2");
        }
    }
}
