package mazegrade;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Properties;

/**
 * Runs one main method after another for a single submission, each as a fresh JVM would.
 * Requests and replies travel on the socket that is its standard input.
 */
public final class Host extends Thread {
    private static final long POLL_MILLIS = 10;
    /** As many as a program may ask for. */
    private static final byte[] ENTER_PRESSES = "\n".repeat(4096).getBytes(StandardCharsets.UTF_8);
    private static volatile Host current;

    private final String mainClass;
    private final String[] arguments;
    private final Gate out = new Gate(FileDescriptor.out);
    private final Gate err = new Gate(FileDescriptor.err);
    private volatile int status;
    private volatile boolean exited;

    private Host(CaseLoader loader, String mainClass, String[] arguments) {
        super("main");
        this.mainClass = mainClass;
        this.arguments = arguments;
        setContextClassLoader(loader);
    }

    /** Answers each request with the exit status, and whether this JVM is fit for another. */
    public static void main(String[] args) throws IOException, InterruptedException {
        DataInputStream requests = new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        OutputStream replies = new FileOutputStream(FileDescriptor.in);
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        replies.write(new byte[Integer.BYTES]);
        CaseLoader loader = null;
        while (true) {
            loader = CaseLoader.after(loader, texts(requests));
            current = new Host(loader, texts(requests)[0], texts(requests));
            System.setProperties((Properties) properties.clone());
            for (String setting : texts(requests)) {
                int sign = setting.indexOf('=');
                System.setProperty(setting.substring(0, sign), setting.substring(sign + 1));
            }
            Locale.setDefault(locale);
            Thread.setDefaultUncaughtExceptionHandler(null);
            current.supervise();
            boolean fit = Thread.activeCount() == 1;
            replies.write(ByteBuffer.allocate(6).putInt(2).put((byte) current.status).put((byte) (fit ? 1 : 0)).array());
        }
    }

    /** Stands in for System.exit. It shuts the output first, so that catch and finally blocks print nothing. */
    public static void exit(int status) {
        Host run = current;
        if (run == null) {
            System.exit(status);
        }
        synchronized (run.arguments) {
            if (!run.exited) {
                run.shut();
                run.status = status;
                run.exited = true;
            }
        }
        throw new Error("System.exit");
    }

    /** An object that stands for this run, and for no other. */
    static Object thisRun() {
        Host run = current;
        return run == null ? Host.class : run;
    }

    /** How many bytes this run has printed, or 0 in a JVM of its own. */
    public static long printed() {
        Host run = current;
        return run == null ? 0 : run.out.passed + run.err.passed;
    }

    private static String[] texts(DataInputStream in) throws IOException {
        String[] texts = new String[in.readInt()];
        for (int i = 0; i < texts.length; i++) {
            texts[i] = new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
        }
        return texts;
    }

    private void supervise() throws InterruptedException {
        System.setIn(new ByteArrayInputStream(ENTER_PRESSES));
        System.setOut(new PrintStream(out, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(err, true, StandardCharsets.UTF_8));
        start();
        for (Thread awaited = this; awaited != null && !exited; awaited = liveUserThread()) {
            awaited.join(POLL_MILLIS);
            out.drain();
            err.drain();
        }
        join(10 * POLL_MILLIS);
        shut();
    }

    private void shut() {
        out.close();
        err.close();
    }

    private static Thread liveUserThread() {
        Thread[] threads = new Thread[Thread.activeCount() + 16];
        for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
            if (threads[i] != Thread.currentThread() && !threads[i].isDaemon()) {
                return threads[i];
            }
        }
        return null;
    }

    @Override
    public void run() {
        try {
            Method main = Class.forName(mainClass, true, getContextClassLoader()).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
        } catch (Throwable thrown) {
            if (!exited) {
                status = 1;
                Throwable uncaught = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
                getUncaughtExceptionHandler().uncaughtException(this, uncaught);
            }
        }
    }
}
