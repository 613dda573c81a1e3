import maze.InvalidMazeFileException;

/** Tries a MazeSolver on the maze files named as arguments, or on maze1.txt and maze2.txt. */
public class MazeSolverDriver {
    /** Prints each maze and its path, before and after solving it. */
    public static void main(String[] args) throws InvalidMazeFileException {
        String[] files = args.length > 0 ? args : new String[] {"maze1.txt", "maze2.txt"};
        MazeSolver solver = null;
        for (String file : files) {
            if (solver == null) {
                solver = new MazeSolver(file);
            } else {
                solver.setMaze(file);
            }
            solver.printMaze();
            solver.printPath();
            solver.solve();
            solver.printMaze();
            solver.printPath();
            solver.printPath();
        }
    }
}
