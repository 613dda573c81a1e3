/** A freight car: an id, the station it is bound for, and its weight in tons. */
public class Railcar {
    private final String id;
    private final String destination;
    private final int weight;

    /** @throws IllegalArgumentException if weight is not positive */
    public Railcar(String id, String destination, int weight) {
        if (weight <= 0) {
            throw new IllegalArgumentException("weight must be positive");
        }
        this.id = id;
        this.destination = destination;
        this.weight = weight;
    }

    public String getId() {
        return id;
    }

    public String getDestination() {
        return destination;
    }

    public int getWeight() {
        return weight;
    }

    /** For example "A1(30t)". */
    @Override
    public String toString() {
        return id + "(" + weight + "t)";
    }
}
