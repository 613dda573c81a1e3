package proj2;

/**
 * A collection of items that are waiting to be looked at.
 * @param <T> the type of the items
 */
public interface Agenda<T>
{
    /**
     * Puts an item on the agenda.
     * @param item the item to add
     */
    public void add(T item);

    /**
     * Takes the next item off. Precondition: the agenda is not empty.
     * @return the item that was removed
     */
    public T remove();

    /**
     * Tests for an empty agenda.
     * @return true if there are no items
     */
    public boolean isEmpty();
}
