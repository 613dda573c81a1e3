public class Railcar {
    String name;
    String dest;
    int weight;

    public Railcar(String n, String d, int w) {
        if(w <= 0) {
            throw new IllegalArgumentException("bad weight");
        }
        name = n;
        dest = d;
        weight = w;
    }
    public String getId() {
        return name;
    }
    public String getDestination() {
        return dest;
    }
    public int getWeight() {
        return weight;
    }
    public String toString() {
        String s = name + "(" + weight + "t)";
        return s;
    }
}
