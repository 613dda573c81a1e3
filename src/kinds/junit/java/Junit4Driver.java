package mazegrade;

import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs one JUnit 4 test, with each of its parameters if it has any. */
public final class Junit4Driver extends Filter {
    private final String method;

    private Junit4Driver(String method) {
        this.method = method;
    }

    /** Takes the class and the method. */
    public static void main(String[] args) throws ClassNotFoundException {
        Outcome outcome = new Outcome();
        Thread.currentThread().getContextClassLoader().setDefaultAssertionStatus(true);
        Class<?> type = Class.forName(args[0], false, Thread.currentThread().getContextClassLoader());
        JUnitCore junit = new JUnitCore();
        int[] aborted = {0};
        junit.addListener(new RunListener() {
            @Override
            public void testAssumptionFailure(Failure failure) {
                aborted[0]++;
            }
        });
        Result result = junit.run(Request.aClass(type).filterWith(new Junit4Driver(args[1])));
        if (result.getRunCount() > aborted[0]) {
            outcome.pass();
        }
        for (Failure failure : result.getFailures()) {
            String name = String.valueOf(failure.getDescription().getMethodName());
            outcome.fail(failure.getException(), name.contains("[") ? name : "");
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
