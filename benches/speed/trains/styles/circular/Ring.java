// Generic circular list; only the tail is stored, and tail.link is the front.
class Ring<T> {
    private class Cell {
        T item;
        Cell link;
    }

    private Cell tail;
    private int n;

    int count() { return n; }

    T peek() { return tail.link.item; }

    void push(T item) {
        Cell c = new Cell();
        c.item = item;
        if (tail == null) {
            c.link = c;
            tail = c;
        } else {
            c.link = tail.link;
            tail.link = c;
        }
        n += 1;
    }

    T pop() {
        Cell front = tail.link;
        if (front == tail) tail = null;
        else tail.link = front.link;
        n -= 1;
        return front.item;
    }

    // moves k items from the front to the back
    void rotate(int k) {
        for (; k > 0; k--) tail = tail.link;
    }

    void each(java.util.function.Consumer<T> action) {
        if (tail == null) return;
        Cell c = tail;
        do {
            c = c.link;
            action.accept(c.item);
        } while (c != tail);
    }
}
