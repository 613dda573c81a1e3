package edu.umbc.cs341.search.agenda;

/**
 * An agenda with first-in, first-out ordering.
 *
 * @param <E> the type of the elements
 */
public final class QueueAgenda<E> extends AbstractAgenda<E> {

    /** {@inheritDoc} */
    @Override
    protected int nextIndex() {
        return 0;
    }
}
