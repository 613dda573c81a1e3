package pathfinder;

import containers.Agenda;
import containers.LinkedQueue;
import containers.LinkedStack;
import java.io.IOException;

/**
 * Checks the command line and reports the result of the search.
 */
public class MazeRunner {

    private static final String SUCCESS = "Maze is solvable";
    private static final String FAILURE = "Maze is NOT solvable";

    /**
     * Runs the application.
     *
     * @param arguments the maze file and the agenda type
     */
    public static void main(String[] arguments) {
        if (arguments.length != 2 || !arguments[1].matches("stack|queue")) {
            System.err.println("Please supply a maze file followed by stack or queue.");
            System.exit(-1);
        }

        Maze maze = new Maze();
        try {
            maze.loadFrom(arguments[0]);
        } catch (IOException exception) {
            System.err.printf("Unable to read %s%n", arguments[0]);
            System.exit(-1);
        }
        System.out.printf("%s", maze);

        Agenda<MazeCell> agenda = "queue".equals(arguments[1]) ? new LinkedQueue<>() : new LinkedStack<>();
        if (new Explorer(agenda).explore(maze)) {
            System.out.printf("%s%n%s", SUCCESS, maze);
        } else {
            System.out.printf("%s%n", FAILURE);
        }
    }
}
