package edu.umbc.cs341.search.agenda;

/**
 * An agenda with last-in, first-out ordering.
 *
 * @param <E> the type of the elements
 */
public final class StackAgenda<E> extends AbstractAgenda<E> {

    /** {@inheritDoc} */
    @Override
    protected int nextIndex() {
        return size() - 1;
    }
}
