package containers;

/**
 * An ordered holding area for pending items.
 *
 * @param <V> the kind of value held
 */
public interface Agenda<V> {

    /**
     * Stores a value.
     *
     * @param value the value to store
     */
    void insert(V value);

    /**
     * Hands back and forgets the next value.
     *
     * @return the next value
     */
    V takeNext();

    /**
     * Checks for pending values.
     *
     * @return true while something is left
     */
    boolean hasMore();
}
