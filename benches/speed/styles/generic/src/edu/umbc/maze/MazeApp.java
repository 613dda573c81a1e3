package edu.umbc.maze;

import java.io.IOException;

/** Command line entry point. */
public class MazeApp {
  public static void main(String[] args) {
    try {
      if (args.length != 2) {
        throw new IllegalArgumentException("expected 2 arguments but got " + args.length);
      }
      Agenda<MazeCell> frontier = agendaFor(args[1]);
      Maze maze = new Maze(args[0]);
      System.out.println("Input maze:");
      System.out.println(maze);
      boolean solved = maze.search(frontier);
      System.out.println("Solvable: " + (solved ? "yes" : "no"));
      if (solved) {
        System.out.println(maze);
      }
    } catch (IllegalArgumentException e) {
      quit(e.getMessage());
    } catch (IOException e) {
      quit("unable to read " + args[0]);
    }
  }

  private static Agenda<MazeCell> agendaFor(String name) {
    switch (name.toLowerCase()) {
      case "stack": return new LifoAgenda<>();
      case "queue": return new FifoAgenda<>();
      default: throw new IllegalArgumentException("unknown agenda " + name);
    }
  }

  private static void quit(String reason) {
    System.err.println("MazeApp: " + reason);
    System.err.println("usage: MazeApp FILE stack|queue");
    System.exit(2);
  }
}
