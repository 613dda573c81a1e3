import org.junit.Assert;
import org.junit.Before;
import org.junit.Test;

/** A few tests in JUnit 4, which are run so that the JVM can list the classes that it takes. */
public final class Junit4Rehearsal {
    private int count;

    /** JUnit makes one for each test. */
    public Junit4Rehearsal() {}

    @Before
    public void setUp() {
        count = 1;
    }

    @Test(timeout = 60_000)
    public void passes() {
        Assert.assertTrue(count > 0);
    }

    @Test(expected = IllegalStateException.class)
    public void fails() {
        Assert.assertEquals("0", String.valueOf(count));
    }
}
