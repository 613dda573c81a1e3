package labyrinth;

/** A square of the maze plus its search state. */
public final class MazeCell {
  private final Position position;
  private final Terrain terrain;
  private boolean visited;
  private boolean highlighted;

  MazeCell(Position position, Terrain terrain) {
    this.position = position;
    this.terrain = terrain;
  }

  Position position() {
    return position;
  }

  boolean is(Terrain kind) {
    return terrain == kind;
  }

  /** Tells whether the search may still step here. */
  boolean isAvailable() {
    return !visited && !is(Terrain.WALL);
  }

  void visit() {
    visited = true;
  }

  void highlight() {
    highlighted = true;
  }

  @Override
  public String toString() {
    return highlighted ? "+" : terrain.toString();
  }
}
