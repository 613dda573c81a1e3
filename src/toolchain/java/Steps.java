package mazegrade;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.BitSet;

/**
 * Counts the steps of a changed copy of a program, which calls this class as it runs. It ends a run that takes too
 * many, and reports where a run has been.
 */
public final class Steps {
    /** A search of a small maze is far from this deep, and a stack that overflows is slow to unwind. */
    private static final int DEEPEST = 3000;
    /** The JVM cuts a stack trace off at this many frames. */
    private static final int LONGEST_TRACE = 1024;
    /** How much allocated memory counts as one step. */
    private static final int BYTES_PER_STEP = 16;
    /** The exit status of a run that has used up its steps. */
    private static final int EXHAUSTED = 98;

    /** Which of the edits that a copy holds is made in this run. */
    public static int edit;
    private static long taken;
    /** The items that Java's own classes have passed over or moved for the program. */
    private static long copied;
    /** Tells how much memory the run has allocated. It is null unless the run is weighed. */
    private static ThreadMXBean threads;
    private static long budget;
    /** The value of {@link #taken} beyond which the current call of a driver's is cut off. */
    private static long allowance;
    /** Whether this run tries an edit. */
    private static boolean isTrial;
    /** The places whose steps count, or null if all do. */
    private static BitSet counted;
    /** The places that have been reached after half of the budget was spent. */
    private static final BitSet LATE = new BitSet();
    private static final BitSet REACHED = new BitSet();

    static {
        begin();
    }

    private Steps() {}

    /** Reads this run's properties. */
    static void begin() {
        edit = Integer.getInteger("mazegrade.edit", -1);
        budget = Long.getLong("mazegrade.budget", Long.MAX_VALUE);
        isTrial = System.getProperty("mazegrade.edit") != null;
        taken = 0;
        allowance = Long.MAX_VALUE;
        threads = null;
        if (System.getProperty("mazegrade.weighs") != null) {
            threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        }
        counted = null;
        if (System.getProperty("mazegrade.counted") != null) {
            counted = new BitSet();
            for (String place : System.getProperty("mazegrade.counted").split(",")) {
                counted.set(Integer.parseInt(place));
            }
        }
        LATE.clear();
        REACHED.clear();
    }

    /**
     * The work that this run has done: its steps and, if it is weighed, the items that it has copied or made room for.
     */
    static long work() {
        return threads == null ? taken : taken + copied + threads.getCurrentThreadAllocatedBytes() / BYTES_PER_STEP;
    }

    /** From now on, a step beyond this many throws an Error. That ends one call, and not the run. */
    static void allow(long steps) {
        allowance = steps == Long.MAX_VALUE ? steps : taken + steps;
    }

    static boolean isOverAllowance() {
        return taken > allowance;
    }

    /** Counts items that one of Java's own classes passes over or moves. */
    static void pass(int items) {
        copied += Math.max(items, 0);
    }

    /** Stands in for System.arraycopy, in a copy that is weighed. */
    public static void arraycopy(Object from, int fromIndex, Object to, int toIndex, int length) {
        pass(length);
        System.arraycopy(from, fromIndex, to, toIndex, length);
    }

    /** Counts a step at a place. Each byte that is printed counts as one too. */
    public static void take(int place) {
        if (counted != null && !counted.get(place)) {
            return;
        }
        long spent = ++taken + Host.printed();
        if (taken > allowance) {
            throw new Error("too many steps");
        }
        if (spent > budget / 2 && !isTrial && !LATE.get(place)) {
            LATE.set(place);
            Records.send("late", Integer.toString(place));
        }
        if (spent > budget || isTrial && isRecursingEndlessly()) {
            Records.send("exhausted");
            Host.exit(EXHAUSTED);
        }
    }

    /** Counts a turn of a loop that an edit has written, from within its condition. */
    public static boolean turn() {
        take(0);
        return true;
    }

    /** Looks at the stack only once in a run, since that is slow. */
    private static boolean isRecursingEndlessly() {
        return taken == 2 * DEEPEST && new Throwable().getStackTrace().length >= LONGEST_TRACE;
    }

    /** Reports a statement, the first time that it runs. */
    public static void at(int statement) {
        if (!REACHED.get(statement)) {
            REACHED.set(statement);
            Records.send("reached", Integer.toString(statement));
        }
    }
}
