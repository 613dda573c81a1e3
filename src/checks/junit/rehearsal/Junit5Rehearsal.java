import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A few tests in JUnit 5, which are run so that the JVM can list the classes that it takes. */
public final class Junit5Rehearsal {
    private int count;

    /** JUnit makes one for each test. */
    public Junit5Rehearsal() {}

    @BeforeEach
    void setUp() {
        count = 1;
    }

    @Test
    void passes() {
        Assertions.assertThrows(ArithmeticException.class, () -> Math.floorDiv(1, count - 1));
    }

    @Test
    void fails() {
        Assertions.assertEquals(0, count);
    }
}
