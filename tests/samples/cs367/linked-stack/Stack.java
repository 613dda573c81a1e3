public class Stack<E> implements StackADT<E> {
    private static class Node<T> {
        T item;
        Node<T> below;

        Node(T item, Node<T> below) {
            this.item = item;
            this.below = below;
        }
    }

    private Node<E> top;
    private int count;

    public void push(E item) {
        top = new Node<>(item, top);
        count++;
    }

    public E pop() throws EmptyStackException {
        E item = peek();
        top = top.below;
        count--;
        return item;
    }

    public E peek() throws EmptyStackException {
        if (top == null) {
            throw new EmptyStackException();
        }
        return top.item;
    }

    public boolean isEmpty() {
        return top == null;
    }

    public int size() {
        return count;
    }
}
