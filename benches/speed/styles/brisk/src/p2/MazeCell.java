package p2;

/** One grid square. */
public class MazeCell {
  /** Position. */
  final int y, x;
  /** Contents. */
  final boolean wall, start, goal;
  /** Search state. */
  boolean visited, onPath;
  /** Cell this was reached from. */
  MazeCell prev;

  /**
   * Builds a cell.
   * @param y row
   * @param x column
   * @param ch file character
   */
  MazeCell(int y, int x, char ch) {
    this.y = y;
    this.x = x;
    wall = ch == '#';
    start = ch == 'o';
    goal = ch == '*';
  }

  /** The cell's character. */
  @Override
  public String toString() {
    return wall ? "#" : start ? "o" : goal ? "*" : onPath ? "+" : ".";
  }
}
