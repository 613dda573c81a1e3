package proj2;

/** First in, first out. */
public class QueueAgenda<T> implements Agenda<T> {
    private Node<T> head, tail;
    private int count;

    public void add(T item) {
        Node<T> node = new Node<T>(item, null);
        if (head == null) {
            head = node;
        } else {
            tail.next = node;
        }
        tail = node;
        count++;
    }

    public T remove() {
        T item = head.data;
        head = head.next;
        count--;
        return item;
    }

    public boolean isEmpty() { return head == null; }
    public int size() { return count; }
}
