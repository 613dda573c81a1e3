import java.util.NoSuchElementException;

public class Train {
  // A list of cars is either null or a Cons of a car and a list of cars.
  private record Cons(Railcar first, Cons rest) {}

  private final int limit;
  private Cons cars = null;

  public Train(int limit) { this.limit = limit; }

  public int size() { return length(cars); }

  private static int length(Cons xs) {
    return xs == null ? 0 : 1 + length(xs.rest());
  }

  public int totalWeight() { return sum(cars); }

  private static int sum(Cons xs) {
    return xs == null ? 0 : xs.first().getWeight() + sum(xs.rest());
  }

  public boolean attach(Railcar car) { return insert(size(), car); }

  public boolean insert(int index, Railcar car) {
    Cons longer = spliced(cars, index, car);
    if (sum(longer) > limit) {
      return false;
    }
    cars = longer;
    return true;
  }

  private static Cons spliced(Cons xs, int i, Railcar car) {
    if (i == 0) {
      return new Cons(car, xs);
    } else if (xs == null) {
      throw new IndexOutOfBoundsException("no such position");
    }
    return new Cons(xs.first(), spliced(xs.rest(), i - 1, car));
  }

  public Railcar get(int index) { return nth(cars, index); }

  private static Railcar nth(Cons xs, int i) {
    if (xs == null) {
      throw new IndexOutOfBoundsException("no such car");
    }
    return i == 0 ? xs.first() : nth(xs.rest(), i - 1);
  }

  public int dropOff(String station) {
    Cons old = cars;
    cars = without(old, station);
    return length(old) - length(cars);
  }

  private static Cons without(Cons xs, String station) {
    if (xs == null) {
      return null;
    } else if (station.equals(xs.first().getDestination())) {
      return without(xs.rest(), station);
    }
    return new Cons(xs.first(), without(xs.rest(), station));
  }

  public Railcar heaviest() {
    if (cars == null) {
      throw new NoSuchElementException();
    }
    return max(cars);
  }

  private static Railcar max(Cons xs) {
    if (xs.rest() == null) {
      return xs.first();
    }
    Railcar rival = max(xs.rest());
    return xs.first().getWeight() >= rival.getWeight() ? xs.first() : rival;
  }

  public void reverse() { cars = flip(cars, null); }

  private static Cons flip(Cons xs, Cons acc) {
    return xs == null ? acc : flip(xs.rest(), new Cons(xs.first(), acc));
  }

  @Override
  public String toString() { return "ENGINE" + show(cars); }

  private static String show(Cons xs) {
    return xs == null ? "" : "-" + xs.first() + show(xs.rest());
  }
}
