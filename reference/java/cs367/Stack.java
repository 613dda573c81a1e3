import java.util.Arrays;

/**
 * A stack kept in an array that doubles when it is full.
 *
 * @param <E> the type of the items
 */
public class Stack<E> implements StackADT<E> {
    private static final int FIRST_CAPACITY = 10;

    private Object[] items;
    private int count;

    /** Creates an empty stack. */
    public Stack() {
        items = new Object[FIRST_CAPACITY];
    }

    @Override
    public void push(E item) {
        if (count == items.length) {
            items = Arrays.copyOf(items, 2 * count);
        }
        items[count++] = item;
    }

    @Override
    public E pop() throws EmptyStackException {
        E item = top();
        items[--count] = null;
        return item;
    }

    @Override
    public E peek() throws EmptyStackException {
        return top();
    }

    @Override
    public boolean isEmpty() {
        return count == 0;
    }

    @Override
    public int size() {
        return count;
    }

    // The cast is safe because only push stores anything, and it stores an E.
    @SuppressWarnings("unchecked")
    private E top() throws EmptyStackException {
        if (count == 0) {
            throw new EmptyStackException();
        }
        return (E) items[count - 1];
    }
}
