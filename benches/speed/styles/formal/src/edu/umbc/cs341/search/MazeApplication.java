package edu.umbc.cs341.search;

import java.io.IOException;

import edu.umbc.cs341.search.agenda.Agenda;
import edu.umbc.cs341.search.agenda.QueueAgenda;
import edu.umbc.cs341.search.agenda.StackAgenda;
import edu.umbc.cs341.search.model.Maze;
import edu.umbc.cs341.search.model.MazeCell;

/** The command-line interface to the maze search. */
public final class MazeApplication {

    private static final String USAGE = "Usage: MazeApplication <maze-file> (stack | queue)";

    private MazeApplication() {
    }

    /**
     * Displays a maze and reports whether its goal can be reached.
     *
     * @param args the name of a maze file, followed by the type of agenda
     */
    public static void main(final String[] args) {
        if (args.length != 2) {
            fail("Exactly two arguments are required.");
        }
        try {
            final Agenda<MazeCell> agenda = createAgenda(args[1]);
            final Maze maze = Maze.fromFile(args[0]);
            System.out.println(maze);

            final boolean reachable = maze.solve(agenda);
            System.out.printf("%nResult: the goal is %s.%n", reachable ? "reachable" : "unreachable");
            if (reachable) {
                System.out.printf("%n%s%n", maze);
            }
        } catch (final IOException e) {
            fail("The maze could not be loaded: " + e.getMessage());
        } catch (final IllegalArgumentException | IllegalStateException e) {
            fail(e.getMessage());
        }
    }

    /** Creates an empty agenda of the named type. */
    private static Agenda<MazeCell> createAgenda(final String name) {
        switch (name.toLowerCase()) {
            case "stack":
                return new StackAgenda<>();
            case "queue":
                return new QueueAgenda<>();
            default:
                throw new IllegalArgumentException("Unrecognized agenda type: " + name);
        }
    }

    /** Reports an error and terminates the program. */
    private static void fail(final String message) {
        System.err.println(message);
        System.err.println(USAGE);
        System.exit(1);
    }
}
