import java.util.NoSuchElementException;

public class Train {
    private Ring<Railcar> ring = new Ring<>();
    private final int rating;
    private int spare; // tons the engine could still take

    public Train(int rating) { this.rating = spare = rating; }

    public int size()        { return ring.count(); }
    public int totalWeight() { return rating - spare; }

    public boolean attach(Railcar car) { return insert(size(), car); }

    public boolean insert(int at, Railcar car) {
        check(at, size());
        if (car.getWeight() > spare) return false;
        ring.rotate(at);
        ring.push(car);
        ring.rotate(size() - at); // finish the lap
        spare -= car.getWeight();
        return true;
    }

    public Railcar get(int at) {
        check(at, size() - 1);
        ring.rotate(at);
        Railcar found = ring.peek();
        ring.rotate(size() - at);
        return found;
    }

    public int dropOff(String stop) {
        int had = size();
        for (int seen = 0; seen < had; seen++) {
            if (stop.equals(ring.peek().getDestination())) spare += ring.pop().getWeight();
            else ring.rotate(1);
        }
        return had - size();
    }

    public Railcar heaviest() {
        if (size() == 0) throw new NoSuchElementException("engine only");
        Railcar[] winner = { ring.peek() };
        ring.each(car -> {
            if (car.getWeight() > winner[0].getWeight()) winner[0] = car;
        });
        return winner[0];
    }

    public void reverse() {
        Ring<Railcar> siding = new Ring<>();
        while (ring.count() > 0) siding.push(ring.pop());
        ring = siding;
    }

    @Override public String toString() {
        StringBuilder sb = new StringBuilder("ENGINE");
        ring.each(car -> sb.append('-').append(car));
        return sb.toString();
    }

    private static void check(int at, int highest) {
        if (at < 0 || at > highest) throw new IndexOutOfBoundsException(at);
    }
}
