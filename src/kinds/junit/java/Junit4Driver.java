package mazegrade;

import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;

/** Runs one JUnit 4 test, with each of its parameters if it has any. */
public final class Junit4Driver extends Filter {
    private final String method;

    private Junit4Driver(String method) {
        this.method = method;
    }

    /** Takes the class and the method. */
    public static void main(String[] args) throws ClassNotFoundException {
        Outcome outcome = new Outcome();
        Class<?> type = Class.forName(args[0], false, Thread.currentThread().getContextClassLoader());
        Result result = new JUnitCore().run(Request.aClass(type).filterWith(new Junit4Driver(args[1])));
        if (result.getRunCount() > 0) {
            outcome.pass();
        }
        for (Failure failure : result.getFailures()) {
            outcome.fail(failure.getException());
        }
        outcome.print();
    }

    @Override
    public boolean shouldRun(Description test) {
        String name = test.getMethodName();
        return !test.isTest() || name == null || name.equals(method) || name.startsWith(method + "[");
    }

    @Override
    public String describe() {
        return method;
    }
}
