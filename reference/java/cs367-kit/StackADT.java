/**
 * A last-in, first-out collection.
 *
 * @param <E> the type of the items
 */
public interface StackADT<E> {
    /** Puts an item on top of the stack. */
    void push(E item);

    /** Removes the top item and returns it. */
    E pop() throws EmptyStackException;

    /** Returns the top item without removing it. */
    E peek() throws EmptyStackException;

    /** Tells whether the stack holds no items. */
    boolean isEmpty();

    /** Returns the number of items on the stack. */
    int size();
}
