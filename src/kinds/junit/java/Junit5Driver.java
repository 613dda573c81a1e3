package mazegrade;

import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs one JUnit 5 test, with each of its parameters if it has any. */
public final class Junit5Driver implements PostDiscoveryFilter, TestExecutionListener {
    private final Outcome outcome = new Outcome();
    private final String type;
    private final String method;

    private Junit5Driver(String type, String method) {
        this.type = type;
        this.method = method;
    }

    /** Takes the class and the method. */
    public static void main(String[] args) throws ClassNotFoundException {
        Junit5Driver driver = new Junit5Driver(args[0], args[1]);
        Thread.currentThread().getContextClassLoader().setDefaultAssertionStatus(true);
        Class<?> type = Class.forName(args[0], false, Thread.currentThread().getContextClassLoader());
        LauncherFactory.create().execute(LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(type))
                .filters(driver, EngineFilter.includeEngines("junit-jupiter")).build(), driver);
        driver.outcome.print();
    }

    @Override
    public FilterResult apply(TestDescriptor test) {
        return FilterResult.includedIf(!(test.getSource().orElse(null) instanceof MethodSource source)
                || source.getClassName().equals(type) && source.getMethodName().equals(method));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            boolean isNamed = test.isTest() && !test.getDisplayName().startsWith(method + "(");
            outcome.fail(result.getThrowable().orElseGet(AssertionError::new), isNamed ? test.getDisplayName() : "");
        } else if (test.isTest() && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
            outcome.pass();
        }
    }
}
