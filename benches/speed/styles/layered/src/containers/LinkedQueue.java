package containers;

/**
 * Inserts at the tail, giving queue behavior.
 *
 * @param <V> the kind of value held
 */
public class LinkedQueue<V> extends AbstractChain<V> {

    private Node<V> tail;

    @Override
    public void insert(V value) {
        Node<V> node = new Node<>(value, null);
        if (this.head == null) {
            this.head = node;
        } else {
            this.tail.next = node;
        }
        this.tail = node;
    }
}
