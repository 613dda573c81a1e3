package labyrinth;

import java.util.Arrays;
import java.util.stream.Stream;

/** A place in the grid; row 0 is at the top. */
public record Position(int row, int column) {
  /** Compass directions, declared in the order they must be tried. */
  private enum Direction { NORTH, SOUTH, EAST, WEST }

  /** Returns the four adjacent positions in search order. */
  public Stream<Position> adjacent() {
    return Arrays.stream(Direction.values()).map(this::toward);
  }

  private Position toward(Direction direction) {
    return switch (direction) {
      case NORTH -> new Position(row - 1, column);
      case SOUTH -> new Position(row + 1, column);
      case EAST -> new Position(row, column + 1);
      case WEST -> new Position(row, column - 1);
    };
  }
}
