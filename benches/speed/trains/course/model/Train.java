import java.util.NoSuchElementException;

/** Lab 7: a freight train as a linked list. The java.util collections may not be used. */
public class Train {
    private static class Node {
        final Railcar car;
        Node next;

        Node(Railcar car, Node next) {
            this.car = car;
            this.next = next;
        }
    }

    private final int capacity;
    private Node head;
    private int size;

    /** An empty train whose engine can pull at most capacity tons. */
    public Train(int capacity) {
        this.capacity = capacity;
    }

    public int size() {
        return size;
    }

    public int totalWeight() {
        int total = 0;
        for (Node n = head; n != null; n = n.next) {
            total += n.car.getWeight();
        }
        return total;
    }

    /** Adds the car at the rear, unless that would overload the engine. */
    public boolean attach(Railcar car) {
        return insert(size, car);
    }

    /** Adds the car at index (0 to size, or IndexOutOfBoundsException), unless that would overload the engine. */
    public boolean insert(int index, Railcar car) {
        if (index < 0 || index > size) {
            throw new IndexOutOfBoundsException("index " + index);
        }
        if (totalWeight() + car.getWeight() > capacity) {
            return false;
        }
        if (index == 0) {
            head = new Node(car, head);
        } else {
            Node before = nodeAt(index - 1);
            before.next = new Node(car, before.next);
        }
        size++;
        return true;
    }

    public Railcar get(int index) {
        if (index < 0 || index >= size) {
            throw new IndexOutOfBoundsException("index " + index);
        }
        return nodeAt(index).car;
    }

    /** Removes every car bound for the station and returns how many were removed. */
    public int dropOff(String station) {
        int before = size;
        Node prev = null;
        for (Node n = head; n != null; n = n.next) {
            if (n.car.getDestination().equals(station)) {
                if (prev == null) {
                    head = n.next;
                } else {
                    prev.next = n.next;
                }
                size--;
            } else {
                prev = n;
            }
        }
        return before - size;
    }

    /** The heaviest car (the frontmost, on a tie). Throws NoSuchElementException if there are no cars. */
    public Railcar heaviest() {
        if (head == null) {
            throw new NoSuchElementException("no cars");
        }
        Railcar best = head.car;
        for (Node n = head.next; n != null; n = n.next) {
            if (n.car.getWeight() > best.getWeight()) {
                best = n.car;
            }
        }
        return best;
    }

    public void reverse() {
        Node reversed = null;
        while (head != null) {
            Node rest = head.next;
            head.next = reversed;
            reversed = head;
            head = rest;
        }
        head = reversed;
    }

    /** For example "ENGINE-A1(30t)-B2(45t)". */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("ENGINE");
        for (Node n = head; n != null; n = n.next) {
            text.append("-").append(n.car);
        }
        return text.toString();
    }

    private Node nodeAt(int index) {
        Node n = head;
        for (int i = 0; i < index; i++) {
            n = n.next;
        }
        return n;
    }
}
