import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.util.NoSuchElementException;
import org.junit.Test;

/** What the course asks of the two worklists, beyond their order. */
public class WorklistTest {
    @Test
    public void anEmptyStackRefuses() {
        assertThrows("remove on an empty stack", NoSuchElementException.class, () -> new MyStack<String>().remove());
    }

    @Test
    public void anEmptyQueueRefuses() {
        assertThrows("remove on an empty queue", NoSuchElementException.class, () -> new MyQueue<String>().remove());
    }

    @Test
    public void aQueueCanBeEmptiedAndRefilled() {
        Worklist<String> queue = new MyQueue<>();
        queue.add("first");
        queue.remove();
        assertTrue("isEmpty after the last remove", queue.isEmpty());
        queue.add("second");
        assertEquals("the item added after that", "second", queue.remove());
    }
}
