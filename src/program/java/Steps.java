package mazegrade;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.BitSet;

/** Ends a changed copy of a program that takes too many steps, and reports the lines that a copy runs. */
public final class Steps {
    /** Many times what any sound search of a small maze, or any short test of a stack, takes. */
    private static final int MOST = 200_000;
    /** A search is far from this deep, and a stack that overflows is slow to unwind. */
    private static final int DEEPEST = 4000;
    private static final int EXHAUSTED = 98;
    private static final PrintStream REPORTS = new PrintStream(new FileOutputStream(FileDescriptor.err));

    private static Object run;
    private static long taken;
    private static long wasteful;
    private static long budget;
    private static boolean isExhausted;
    private static final BitSet REPORTED = new BitSet();

    private Steps() {}

    /** Counts a step, and returns false. */
    public static boolean take() {
        notice();
        taken++;
        if (taken > MOST || taken == 2 * DEEPEST && StackWalker.getInstance().walk(all -> all.limit(DEEPEST).count()) == DEEPEST) {
            Host.exit(EXHAUSTED);
        }
        return false;
    }

    /** Counts a step against this run's budget, as each byte that it prints is too, and returns false. */
    public static boolean spend() {
        notice();
        taken++;
        long spent = taken + Host.printed();
        if (spent > wasteful) {
            wasteful = Long.MAX_VALUE;
            REPORTS.print("\1wasteful\2");
        }
        if (spent > budget) {
            budget = Long.MAX_VALUE;
            REPORTS.print("\1exhausted\2");
            isExhausted = true;
        }
        if (isExhausted) {
            Host.exit(EXHAUSTED);
        }
        return false;
    }

    /** Reports a line, the first time that it runs. */
    public static void at(int line) {
        notice();
        if (!REPORTED.get(line)) {
            REPORTED.set(line);
            REPORTS.print("\1line " + line + "\2");
        }
    }

    private static void notice() {
        if (run != Host.thisRun()) {
            run = Host.thisRun();
            taken = 0;
            wasteful = Long.getLong("mazegrade.wasteful", Long.MAX_VALUE);
            budget = Long.getLong("mazegrade.budget", Long.MAX_VALUE);
            isExhausted = false;
            REPORTED.clear();
        }
    }
}
