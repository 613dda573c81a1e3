package proj2;

import java.io.FileNotFoundException;

/** Driver for project 2. */
public class Project2 {
    public static void main(String[] args) {
        if (args.length != 2) {
            System.err.println("Usage: Project2 <maze file> <stack|queue>");
            System.exit(1);
        }
        Agenda<MazeCell> agenda = null;
        if (args[1].equalsIgnoreCase("queue")) {
            agenda = new QueueAgenda<MazeCell>();
        } else if (args[1].equalsIgnoreCase("stack")) {
            agenda = new StackAgenda<MazeCell>();
        } else {
            System.err.println("The second argument must be stack or queue");
            System.exit(1);
        }
        Maze maze = new Maze();
        try {
            maze.load(args[0]);
        } catch (FileNotFoundException e) {
            System.err.println("Cannot open " + args[0]);
            System.exit(1);
        }
        System.out.println(maze);
        if (maze.solve(agenda)) {
            System.out.println("Maze is solvable");
            System.out.println(maze);
        } else {
            System.out.println("Maze is NOT solvable");
        }
    }
}
