public class Railcar {
  private final String id;
  private final String destination;
  private final int tons;

  public Railcar(String id, String destination, int tons) {
    this.id = id;
    this.destination = destination;
    this.tons = positive(tons);
  }

  private static int positive(int n) {
    if (n > 0) {
      return n;
    }
    throw new IllegalArgumentException(n + " is not positive");
  }

  public String getId() { return id; }

  public String getDestination() { return destination; }

  public int getWeight() { return tons; }

  @Override
  public String toString() { return String.format("%s(%dt)", id, tons); }
}
