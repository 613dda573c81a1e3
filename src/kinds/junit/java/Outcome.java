package mazegrade;

import java.io.PrintStream;

/** Reports how one JUnit test went, over all the times that it was run. */
final class Outcome {
    private static final int SHOWN_FRAMES = 6;

    private final PrintStream report = Reflection.silence();
    private int passes;
    private Throwable failure;
    private String label = "";

    void pass() {
        passes++;
    }

    /** The name is the test's display name or its parameter, or nothing. */
    void fail(Throwable thrown, String name) {
        label = failure == null && !name.isEmpty() ? name + ": " : label;
        failure = failure == null ? thrown : failure;
    }

    /** Prints "passed", "not run", or "failed" and then the message and the frames, with a NUL after each. */
    void print() {
        if (failure == null) {
            report.print(passes > 0 ? "passed" : "not run");
        } else {
            boolean explains = failure instanceof AssertionError && failure.getMessage() != null;
            report.print("failed\0" + label + (explains ? failure.getMessage() : failure.toString()) + "\0");
            printFrames();
        }
        report.flush();
        // A test with a timeout may have left its thread running.
        Host.exit(0);
    }

    /** Where a thread was when its time ran out is chance, and is left out. */
    private void printFrames() {
        int shown = failure.getClass().getName().matches(".*(Timed?[oO]ut|StackOverflow).*") ? SHOWN_FRAMES : 0;
        for (StackTraceElement frame : failure.getStackTrace()) {
            boolean isLibrary = frame.getClassName().matches("(javax?|jdk|sun|mazegrade|org\\.(junit|hamcrest|opentest4j))\\..*");
            if (!isLibrary && shown++ < SHOWN_FRAMES) {
                report.println("at " + frame.getClassName() + "." + frame.getMethodName()
                        + "(" + frame.getFileName() + ":" + frame.getLineNumber() + ")");
            }
        }
    }
}
