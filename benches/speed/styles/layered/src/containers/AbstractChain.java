package containers;

import java.util.NoSuchElementException;

/**
 * A singly linked list that always removes from the head.
 * Subclasses choose which end to insert at.
 *
 * @param <V> the kind of value held
 */
public abstract class AbstractChain<V> implements Agenda<V> {

    /** One link in the chain. */
    static class Node<V> {
        final V value;
        Node<V> next;

        Node(V value, Node<V> next) {
            this.value = value;
            this.next = next;
        }
    }

    Node<V> head;

    @Override
    public V takeNext() {
        if (this.head == null) {
            throw new NoSuchElementException("The agenda is empty");
        }
        V value = this.head.value;
        this.head = this.head.next;
        return value;
    }

    @Override
    public boolean hasMore() {
        return this.head != null;
    }
}
