package mazegrade;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Runs the main of a student's test, with assertions on, and has it report its branches. */
public final class OwnTestDriver {
    private OwnTestDriver() {}

    /** Takes the test's class. */
    public static void main(String[] args) throws Throwable {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        loader.setDefaultAssertionStatus(true);
        Method main = Class.forName(args[0], false, loader).getDeclaredMethod("main", String[].class);
        main.setAccessible(true);
        Branches.begin();
        try {
            main.invoke(null, (Object) new String[0]);
        } catch (InvocationTargetException e) {
            // A failed assertion is a check that has noticed, and it has no branch of its own.
            if (e.getCause() instanceof AssertionError) {
                Branches.take(1 << 20);
            }
            throw e.getCause();
        } finally {
            Branches.end();
        }
    }
}
