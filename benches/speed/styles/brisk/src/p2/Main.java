package p2;

import java.io.IOException;

/** Project 2 driver. */
public class Main {
  /**
   * Entry point.
   * @param args file, stack|queue
   */
  public static void main(String[] args) {
    if (args.length != 2 || !args[1].matches("(?i)stack|queue")) {
      System.err.println("usage: p2.Main file stack|queue");
      System.exit(2);
    }
    try {
      Maze m = new Maze(args[0]);
      System.out.print(m);
      Agenda<MazeCell> a = args[1].equalsIgnoreCase("queue") ? new QueueAgenda<>() : new StackAgenda<>();
      if (m.solve(a)) System.out.print("Maze is solvable\n" + m);
      else System.out.println("Maze is NOT solvable");
    } catch (IOException e) {
      System.err.println("can't read " + args[0]);
      System.exit(1);
    }
  }
}
