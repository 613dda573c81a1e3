package proj2;

/** Compiles only where JUnit is installed. */
public class MazeTest {
    @org.junit.Test
    public void startsEmpty() {
        org.junit.Assert.assertTrue(new StackAgenda<String>().isEmpty());
    }
}
