package p2;

import java.io.IOException;
import java.nio.file.*;
import java.util.List;

/** Grid of cells, plus the search. */
public class Maze {
  // N S E W
  private static final int[] DY = {-1, 1, 0, 0};
  private static final int[] DX = {0, 0, 1, -1};

  private final int h, w;
  private final MazeCell[][] g;
  private MazeCell s;

  /**
   * Reads a maze.
   * @param file path to read
   * @throws IOException if unreadable
   */
  public Maze(String file) throws IOException {
    List<String> lines = Files.readAllLines(Paths.get(file));
    String[] dim = lines.get(0).trim().split("\\s+");
    h = Integer.parseInt(dim[0]);
    w = Integer.parseInt(dim[1]);
    g = new MazeCell[h][w];
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) {
        g[y][x] = new MazeCell(y, x, lines.get(y + 1).charAt(x));
        if (g[y][x].start) s = g[y][x];
      }
  }

  /**
   * Searches, marking the path if any.
   * @param a empty agenda
   * @return true if the goal is reachable
   */
  public boolean solve(Agenda<MazeCell> a) {
    s.visited = true;
    a.put(s);
    while (!a.isEmpty()) {
      MazeCell c = a.take();
      if (c.goal) {
        for (MazeCell p = c; p != null; p = p.prev) p.onPath = true;
        return true;
      }
      for (int i = 0; i < 4; i++) {
        MazeCell n = g[c.y + DY[i]][c.x + DX[i]];
        if (n.wall || n.visited) continue;
        n.visited = true;
        n.prev = c;
        a.put(n);
      }
    }
    return false;
  }

  /** Header and rows, newline terminated. */
  @Override
  public String toString() {
    StringBuilder b = new StringBuilder(h + " " + w + "\n");
    for (MazeCell[] row : g) {
      for (MazeCell c : row) b.append(c);
      b.append('\n');
    }
    return b.toString();
  }
}
