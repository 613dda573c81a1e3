package labyrinth;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A grid of cells that knows how to search itself. */
public final class Maze {
  private final MazeCell[][] grid;

  private Maze(MazeCell[][] grid) {
    this.grid = grid;
  }

  /**
   * Parses a maze file.
   *
   * @param file where to read from
   * @return the unsolved maze
   * @throws IOException if the file is unreadable
   */
  public static Maze read(Path file) throws IOException {
    var lines = Files.readAllLines(file);
    int[] size = Arrays.stream(lines.get(0).strip().split("\\s+")).mapToInt(Integer::parseInt).toArray();
    return new Maze(IntStream.range(0, size[0])
        .mapToObj(row -> parseRow(lines.get(row + 1), row, size[1]))
        .toArray(MazeCell[][]::new));
  }

  private static MazeCell[] parseRow(String text, int row, int width) {
    return IntStream.range(0, width)
        .mapToObj(column -> new MazeCell(new Position(row, column), Terrain.of(text.charAt(column))))
        .toArray(MazeCell[]::new);
  }

  /**
   * Looks for the goal and highlights the route to it.
   *
   * @param agenda decides the order of exploration
   * @return whether there is a route
   */
  public boolean solve(Agenda<MazeCell> agenda) {
    Map<MazeCell, MazeCell> cameFrom = new HashMap<>();
    var start = Arrays.stream(grid)
        .flatMap(Arrays::stream)
        .filter(cell -> cell.is(Terrain.START))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("the maze has no start"));
    start.visit();
    agenda.offer(start);

    while (!agenda.isEmpty()) {
      var here = agenda.poll().orElseThrow();
      if (here.is(Terrain.GOAL)) {
        Stream.iterate(here, Objects::nonNull, cameFrom::get)
            .filter(cell -> cell.is(Terrain.OPEN))
            .forEach(MazeCell::highlight);
        return true;
      }
      here.position().adjacent()
          .map(at -> grid[at.row()][at.column()])
          .filter(MazeCell::isAvailable)
          .forEachOrdered(next -> {
            next.visit();
            cameFrom.put(next, here);
            agenda.offer(next);
          });
    }
    return false;
  }

  @Override
  public String toString() {
    var header = "%d %d\n".formatted(grid.length, grid[0].length);
    return Arrays.stream(grid)
        .map(row -> Arrays.stream(row).map(MazeCell::toString).collect(Collectors.joining()))
        .collect(Collectors.joining("\n", header, ""));
  }
}
