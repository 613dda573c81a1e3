package mazegrade;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;

/**
 * Sends a record as each JUnit test begins and ends. A test is known by its key: the classes that it is nested in, each
 * with a dot after it, and then its method. The key of a whole class has no method.
 */
final class Outcome {
    private static final int SHOWN_FRAMES = 6;
    private static final String[] LIBRARY_PACKAGES = {
        "org.junit.", "java.", "javax.", "jdk.", "sun.", "mazegrade.", "junit.", "org.hamcrest.", "org.opentest4j."
    };
    private static final String[] WORDS_FOR_LATE = {"Timeout", "TimeOut", "Timedout", "TimedOut"};
    /** A test that was at work for this share of its time was not held up by a busy machine. */
    private static final double NEARLY_ALL = 0.9;

    private final List<String> keys;
    /** When the running test began, in nanoseconds. */
    private long began;
    final Class<?> type;

    /**
     * The arguments are the class to run; the classes whose own calls of a stand-in are reported, with commas between;
     * and the keys of the tests to run, or none for all.
     */
    Outcome(String[] args) throws ClassNotFoundException {
        Reflection.silence();
        Thread.currentThread().getContextClassLoader().setDefaultAssertionStatus(true);
        type = Reflection.type(args[0]);
        keys = Arrays.asList(args).subList(2, args.length);
        StandIns.tests = args[1].isEmpty() ? null : new HashSet<>(Arrays.asList(args[1].split(",")));
    }

    /** Whether a test is to be run, or a class has one that is. */
    boolean wants(String key) {
        boolean isOfAClass = key.isEmpty() || key.endsWith(".");
        for (String wanted : keys) {
            if (isOfAClass ? wanted.startsWith(key) : wanted.equals(key)) {
                return true;
            }
        }
        return keys.isEmpty();
    }

    void begin(String key) {
        StandIns.CALLED.clear();
        began = System.nanoTime();
        Records.send("begin", key);
    }

    void pass(String key) {
        Records.send("pass", key, String.join(" ", StandIns.CALLED));
    }

    /** Reports a failure. The label is the test's display name or its parameter, and is empty for a plain test. */
    void fail(String key, String label, Throwable thrown) {
        boolean explains = thrown instanceof AssertionError && thrown.getMessage() != null;
        // Where a thread was when its time ran out is chance, and is left out.
        boolean isLate = isLate(thrown);
        String frames = isLate || thrown instanceof StackOverflowError ? "" : frames(thrown);
        Records.send("fail", key, label, explains ? thrown.getMessage() : thrown.toString(), frames);
        // The thread of a test that timed out may still be running, and would slow the other tests.
        if (isLate) {
            Records.send("timed-out", hasWorkedThroughout() ? "at-work" : "waiting");
            Host.exit(0);
        }
    }

    /** Whether the thread of a test that has timed out had a core for nearly all of its time. */
    @SuppressWarnings("deprecation")
    private boolean hasWorkedThroughout() {
        Thread[] threads = new Thread[Thread.activeCount()];
        for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
            // What replaces getId is not in JDK 17.
            long worked = ManagementFactory.getThreadMXBean().getThreadCpuTime(threads[i].getId());
            boolean isAtWork = threads[i] != Thread.currentThread() && threads[i].getState() == Thread.State.RUNNABLE;
            if (isAtWork && worked >= NEARLY_ALL * (System.nanoTime() - began)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isLate(Throwable thrown) {
        for (String word : WORDS_FOR_LATE) {
            if (thrown.getClass().getName().contains(word)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isInALibrary(StackTraceElement frame) {
        for (String prefix : LIBRARY_PACKAGES) {
            if (frame.getClassName().startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** The top of the stack trace, without the frames of libraries. */
    private static String frames(Throwable thrown) {
        StringBuilder frames = new StringBuilder();
        int shown = 0;
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (shown < SHOWN_FRAMES && !isInALibrary(frame)) {
                frames.append("at " + frame.getClassName() + "." + frame.getMethodName());
                frames.append("(" + frame.getFileName() + ":" + frame.getLineNumber() + ")\n");
                shown++;
            }
        }
        return frames.toString();
    }

    void end() {
        StandIns.tests = null;
        Records.send("end");
        Host.exit(0);
    }
}
