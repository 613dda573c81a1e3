package mazegrade;

import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * One call of a main method in the shared JVM. It uses the main thread, since starting another takes as long as most
 * runs.
 */
final class Run {
    private static final long TICK_MILLIS = 10;
    private static final long LINGERING_MILLIS = 50;
    /** The standard input: as many blank lines as a program may ask for. process.rs has the same number. */
    private static final byte[] ENTER_PRESSES = "\n".repeat(4096).getBytes(StandardCharsets.UTF_8);
    private static final OutputStream STDOUT = new FileOutputStream(FileDescriptor.out);
    private static final OutputStream STDERR = new FileOutputStream(FileDescriptor.err);

    private final Request request;
    private final Gate out = new Gate(STDOUT);
    private final Gate err = new Gate(STDERR);
    final Gate records = new Gate(Host.SOCKET);
    private volatile int status;
    private volatile boolean hasExited;
    /** Whether mazegrade has been told that this run has ended. */
    boolean isAnswered;
    int ticksSinceExit;
    /** What a driver does as the run ends, or null. */
    Runnable atExit;

    Run(Request request) {
        this.request = request;
    }

    /** Calls the main method, and returns when a JVM of the program's own would end. */
    void perform() {
        Thread thread = Thread.currentThread();
        resetThread(thread);
        System.setIn(new ByteArrayInputStream(ENTER_PRESSES));
        System.setOut(new PrintStream(out, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(err, true, StandardCharsets.UTF_8));
        try {
            request.callMain();
        } catch (Throwable thrown) {
            reportUncaught(thread, thrown);
        }
        while (!hasExited && hasOtherUserThread()) {
            pause();
        }
        closeStreams();
    }

    /** Undoes whatever the last run did to the thread. */
    private void resetThread(Thread thread) {
        Thread.interrupted();
        Thread.setDefaultUncaughtExceptionHandler(null);
        thread.setUncaughtExceptionHandler(null);
        if (!thread.getName().equals("main")) {
            thread.setName("main");
        }
        if (thread.getPriority() != Thread.NORM_PRIORITY) {
            thread.setPriority(Thread.NORM_PRIORITY);
        }
    }

    private void reportUncaught(Thread thread, Throwable uncaught) {
        synchronized (this) {
            if (hasExited) {
                return;
            }
            status = 1;
        }
        try {
            thread.getUncaughtExceptionHandler().uncaughtException(thread, uncaught);
        } catch (Throwable fromTheHandler) {
            // The JVM too goes on to its end. The handler may well have called System.exit.
        }
    }

    private static List<Thread> otherThreads() {
        Thread[] threads = new Thread[Thread.activeCount() + 16];
        List<Thread> others = new ArrayList<>();
        for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
            if (threads[i] != Thread.currentThread()) {
                others.add(threads[i]);
            }
        }
        return others;
    }

    private static boolean hasOtherUserThread() {
        for (Thread thread : otherThreads()) {
            if (!thread.isDaemon()) {
                return true;
            }
        }
        return false;
    }

    /**
     * Gives the threads that a run has left a moment to end, and tells whether all have. JUnit has a thread for each
     * test with a timeout, and takes its result just before it ends.
     */
    static boolean awaitOtherThreads() {
        try {
            for (Thread thread : otherThreads()) {
                thread.join(LINGERING_MILLIS);
                if (thread.isAlive()) {
                    return false;
                }
            }
        } catch (InterruptedException byTheProgram) {
            // What is left is counted all the same.
        }
        return Thread.activeCount() == 1;
    }

    /** Sleeps for a tick. */
    static void pause() {
        try {
            Thread.sleep(TICK_MILLIS);
        } catch (InterruptedException byTheProgram) {
            // Every caller looks again, and sleeps again.
        }
    }

    /** Records the first call of System.exit. Nothing that is printed after it gets out. */
    synchronized void exit(int exitStatus) {
        if (!hasExited) {
            closeStreams();
            status = exitStatus;
            hasExited = true;
        }
    }

    private synchronized void closeStreams() {
        Runnable action = atExit;
        atExit = null;
        if (action != null) {
            action.run();
        }
        out.close();
        err.close();
        records.close();
    }

    void drain() {
        out.drain();
        err.drain();
        records.drain();
    }

    long printed() {
        return out.written + err.written;
    }

    int status() {
        return status;
    }

    boolean hasExited() {
        return hasExited;
    }
}
