public class Railcar {
    private final String id, stop;
    private final int load;

    public Railcar(String id, String stop, int load) {
        if (load <= 0) throw new IllegalArgumentException("load: " + load);
        this.id = id;
        this.stop = stop;
        this.load = load;
    }

    public String getId()          { return id; }
    public String getDestination() { return stop; }
    public int getWeight()         { return load; }

    @Override public String toString() { return getId() + '(' + getWeight() + "t)"; }
}
