package proj2;

/** Last in, first out. */
public class StackAgenda<T> implements Agenda<T> {
    private Node<T> top;
    private int count;

    public void add(T item) {
        top = new Node<T>(item, top);
        count++;
    }

    public T remove() {
        T item = top.data;
        top = top.next;
        count--;
        return item;
    }

    public boolean isEmpty() { return top == null; }
    public int size() { return count; }
}
