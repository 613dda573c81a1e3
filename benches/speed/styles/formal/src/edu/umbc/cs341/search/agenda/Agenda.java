package edu.umbc.cs341.search.agenda;

/**
 * A collection of elements awaiting processing. The order of removal is
 * defined by the implementation.
 *
 * @param <E> the type of the elements
 */
public interface Agenda<E> {

    /**
     * Adds an element to this agenda.
     *
     * @param element the element to be added
     */
    void add(E element);

    /**
     * Removes the next element. This agenda must not be empty.
     *
     * @return the element that was removed
     */
    E remove();

    /**
     * Retrieves, but does not remove, the next element.
     *
     * @return the next element
     */
    E peek();

    /**
     * Returns the number of elements in this agenda.
     *
     * @return the number of elements
     */
    int size();

    /**
     * Determines whether this agenda is empty.
     *
     * @return {@code true} if there are no elements
     */
    boolean isEmpty();
}
