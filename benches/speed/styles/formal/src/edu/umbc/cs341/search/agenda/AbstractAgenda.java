package edu.umbc.cs341.search.agenda;

import java.util.LinkedList;
import java.util.List;

/**
 * A skeletal list-backed agenda. Subclasses choose which element is next.
 *
 * @param <E> the type of the elements
 */
public abstract class AbstractAgenda<E> implements Agenda<E> {

    private final List<E> elements = new LinkedList<>();

    /**
     * Selects the next element. Elements are stored oldest first.
     *
     * @return the index of the next element
     */
    protected abstract int nextIndex();

    /** {@inheritDoc} */
    @Override
    public void add(final E element) {
        elements.add(element);
    }

    /** {@inheritDoc} */
    @Override
    public E remove() {
        return elements.remove(nextIndex());
    }

    /** {@inheritDoc} */
    @Override
    public E peek() {
        return elements.get(nextIndex());
    }

    /** {@inheritDoc} */
    @Override
    public int size() {
        return elements.size();
    }

    /** {@inheritDoc} */
    @Override
    public boolean isEmpty() {
        return elements.isEmpty();
    }
}
