package labyrinth;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** Command line entry point. */
public final class App {
  private App() {}

  /** Solves the maze in {@code args[0]} with the agenda named by {@code args[1]}. */
  public static void main(String... args) {
    try {
      if (args.length != 2) {
        throw new IllegalArgumentException("expected FILE (stack|queue)");
      }
      Agenda<MazeCell> agenda = switch (args[1].toLowerCase(Locale.ROOT)) {
        case "stack" -> new LifoAgenda<>();
        case "queue" -> new FifoAgenda<>();
        default -> throw new IllegalArgumentException("unknown agenda " + args[1]);
      };
      var maze = Maze.read(Path.of(args[0]));
      System.out.println(maze);
      System.out.println(maze.solve(agenda) ? "Maze is solvable\n" + maze : "Maze is NOT solvable");
    } catch (IOException e) {
      fail("cannot read " + args[0]);
    } catch (IllegalArgumentException e) {
      fail(e.getMessage());
    }
  }

  private static void fail(String reason) {
    System.err.println("error: " + reason);
    System.exit(2);
  }
}
