import java.util.Objects;

/** Immutable value describing one car. */
public final class Railcar {
    private final String mId;
    private final String mDestination;
    private final int mWeight;

    public Railcar(final String id, final String destination, final int weight) {
        if (weight < 1) {
            throw new IllegalArgumentException("Illegal weight: " + weight);
        }
        mId = Objects.requireNonNull(id, "id");
        mDestination = Objects.requireNonNull(destination, "destination");
        mWeight = weight;
    }

    public String getId() {
        return mId;
    }

    public String getDestination() {
        return mDestination;
    }

    public int getWeight() {
        return mWeight;
    }

    @Override
    public String toString() {
        return new StringBuilder(mId).append('(').append(mWeight).append("t)").toString();
    }
}
