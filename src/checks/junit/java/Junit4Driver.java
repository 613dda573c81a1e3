package mazegrade;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs the JUnit 4 tests of one class. */
public final class Junit4Driver extends RunListener {
    /** A runner may put a parameter after the method's name. */
    private static final Pattern AFTER_NAME = Pattern.compile("[\\[( ]");
    /** The keys so far, by the names of the class that is run and of the test. */
    private static final Map<String, String> KEYS = new ConcurrentHashMap<>();

    private final Outcome outcome;
    private boolean isPassing;

    private Junit4Driver(Outcome outcome) {
        this.outcome = outcome;
    }

    /** Takes the arguments that the constructor of Outcome describes. */
    public static void main(String[] args) throws ClassNotFoundException {
        Outcome outcome = new Outcome(args);
        Junit4Driver driver = new Junit4Driver(outcome);
        JUnitCore junit = new JUnitCore();
        junit.addListener(driver);
        junit.run(Request.aClass(outcome.type).filterWith(new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return !test.isTest() || outcome.wants(driver.key(test));
            }

            @Override
            public String describe() {
                return "the tests that are wanted";
            }
        }));
        outcome.end();
    }

    /** The key of a test or a class, as Outcome describes it. */
    private static String makeKey(Class<?> outermost, Description test) {
        String outer = outermost.getName() + "$";
        String type = test.getClassName();
        String nested = type.startsWith(outer) ? type.substring(outer.length()).replace('$', '.') + "." : "";
        String name = test.getMethodName();
        return name == null || name.equals("initializationError") ? nested : nested + AFTER_NAME.split(name)[0];
    }

    /** Working out a key takes as long as most tests do, and a search for a repair runs them again and again. */
    private String key(Description test) {
        String name = outcome.type.getName() + " " + test.getDisplayName();
        if (!KEYS.containsKey(name)) {
            KEYS.put(name, makeKey(outcome.type, test));
        }
        return KEYS.get(name);
    }

    @Override
    public void testStarted(Description test) {
        isPassing = true;
        outcome.begin(key(test));
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        isPassing = false;
    }

    @Override
    public void testFailure(Failure failure) {
        isPassing = false;
        String name = String.valueOf(failure.getDescription().getMethodName());
        outcome.fail(key(failure.getDescription()), name.contains("[") ? name : "", failure.getException());
    }

    @Override
    public void testFinished(Description test) {
        if (isPassing) {
            outcome.pass(key(test));
        }
    }
}
