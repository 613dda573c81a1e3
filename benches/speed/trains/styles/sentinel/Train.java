import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.StringJoiner;

/** Doubly linked ring around a dummy node that stands for the engine. */
public final class Train {
    private static final class Link {
        private Railcar cargo;
        private Link prev = this;
        private Link next = this;
    }

    private final Link mEngine = new Link();
    private final int mCapacity;
    private int mCount;
    private int mLoad;

    public Train(final int capacity) {
        mCapacity = capacity;
    }

    public int size() {
        return mCount;
    }

    public int totalWeight() {
        return mLoad;
    }

    public boolean attach(final Railcar car) {
        return linkBefore(mEngine, car);
    }

    public boolean insert(final int index, final Railcar car) {
        return linkBefore(seek(Objects.checkIndex(index, mCount + 1)), car);
    }

    public Railcar get(final int index) {
        return seek(Objects.checkIndex(index, mCount)).cargo;
    }

    public int dropOff(final String station) {
        int removed = 0;
        for (Link link = mEngine.next; link != mEngine; link = link.next) {
            if (Objects.equals(link.cargo.getDestination(), station)) {
                unlink(link);
                ++removed;
            }
        }
        return removed;
    }

    public Railcar heaviest() {
        if (mCount == 0) {
            throw new NoSuchElementException("Train is empty");
        }
        Link top = mEngine.next;
        for (Link link = top.next; link != mEngine; link = link.next) {
            top = link.cargo.getWeight() > top.cargo.getWeight() ? link : top;
        }
        return top.cargo;
    }

    public void reverse() {
        Link left = mEngine.next;
        Link right = mEngine.prev;
        for (int swaps = mCount / 2; swaps > 0; --swaps) {
            final Railcar held = left.cargo;
            left.cargo = right.cargo;
            right.cargo = held;
            left = left.next;
            right = right.prev;
        }
    }

    @Override
    public String toString() {
        final StringJoiner joiner = new StringJoiner("-").add("ENGINE");
        for (Link link = mEngine.next; link != mEngine; link = link.next) {
            joiner.add(link.cargo.toString());
        }
        return joiner.toString();
    }

    private Link seek(int steps) {
        Link link = mEngine.next;
        while (steps-- > 0) {
            link = link.next;
        }
        return link;
    }

    private boolean linkBefore(final Link successor, final Railcar car) {
        if (car.getWeight() > mCapacity - mLoad) {
            return false;
        }
        final Link fresh = new Link();
        fresh.cargo = car;
        fresh.prev = successor.prev;
        fresh.next = successor;
        successor.prev.next = fresh;
        successor.prev = fresh;
        mLoad += car.getWeight();
        ++mCount;
        return true;
    }

    private void unlink(final Link link) {
        link.prev.next = link.next;
        link.next.prev = link.prev;
        mLoad -= link.cargo.getWeight();
        --mCount;
    }
}
