package mazegrade;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Properties;

/**
 * Runs one main method after another for a single submission, each as a fresh JVM would.
 * Requests and records travel on the socket that is its standard input.
 */
public final class Host {
    static final OutputStream SOCKET = new FileOutputStream(FileDescriptor.in);
    private static volatile Run current;

    private Host() {}

    /** Answers each request with the exit status, and whether this JVM is fit for another. */
    public static void main(String[] args) throws IOException {
        DataInputStream requests =
                new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        new Watchdog().start();
        // An empty reply tells mazegrade that this JVM is ready.
        SOCKET.write(new byte[Integer.BYTES]);
        while (true) {
            Request request = new Request(requests);
            Run run = new Run(request);
            System.setProperties(new Properties(properties));
            request.setProperties();
            Locale.setDefault(locale);
            Steps.begin();
            current = run;
            run.perform();
            answer(run, Run.awaitOtherThreads());
        }
    }

    /** Stands in for System.exit. It shuts the output first, so that catch and finally blocks print nothing. */
    public static void exit(int status) {
        Run run = current;
        if (run == null) {
            System.exit(status);
        }
        run.exit(status);
        throw new Error("System.exit");
    }

    /** Has a driver's action run when the program ends, however it does. It may still send records. */
    static void atExit(Runnable action) {
        Run run = current;
        if (run == null) {
            Runtime.getRuntime().addShutdownHook(new Thread(action));
        } else {
            run.atExit = action;
        }
    }

    /** Has this thread load the program's classes anew from now on, so that their static fields begin again. */
    static void reloadClasses() {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        String[] folders = loader instanceof CaseLoader
                ? ((CaseLoader) loader).folders
                : System.getProperty("java.class.path").split(File.pathSeparator);
        Thread.currentThread().setContextClassLoader(new CaseLoader(folders));
    }

    /** The run in progress, or null in a JVM that makes only one run. */
    static Run currentRun() {
        return current;
    }

    /** An object that stands for this run, and for no other. */
    static Object thisRun() {
        Run run = current;
        return run == null ? Host.class : run;
    }

    /** How many bytes this run has printed, or 0 in a JVM of its own. */
    public static long printed() {
        Run run = current;
        return run == null ? 0 : run.printed();
    }

    /** Tells mazegrade, once, that the run has ended, and whether this JVM is fit for another. */
    private static synchronized void answer(Run run, boolean isFit) {
        if (run.isAnswered) {
            return;
        }
        run.isAnswered = true;
        try {
            SOCKET.write(Records.frame("ended", Integer.toString(run.status() & 0xff), isFit ? "fit" : "unfit"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Passes on what a long run has printed, and ends a run that catches the Error from System.exit and goes on. */
    private static final class Watchdog extends Thread {
        /** How long a run may take to unwind after System.exit. */
        private static final int TICKS_TO_UNWIND = 10;

        /** The watchdog is kept outside the thread group that a program counts as its own. */
        Watchdog() {
            super(Thread.currentThread().getThreadGroup().getParent(), "watchdog");
            setDaemon(true);
        }

        @Override
        public void run() {
            while (true) {
                Run.pause();
                Run run = current;
                if (run == null) {
                    continue;
                }
                run.drain();
                if (run.hasExited() && ++run.ticksSinceExit > TICKS_TO_UNWIND) {
                    answer(run, false);
                }
            }
        }
    }
}
