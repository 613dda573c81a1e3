package containers;

/**
 * Inserts at the head, giving stack behavior.
 *
 * @param <V> the kind of value held
 */
public class LinkedStack<V> extends AbstractChain<V> {

    @Override
    public void insert(V value) {
        this.head = new Node<>(value, this.head);
    }
}
