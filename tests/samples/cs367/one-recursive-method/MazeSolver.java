import maze.*;

public class MazeSolver {
    private Maze maze;
    private StackADT<MazePosition> stack;
    private Boolean found;

    public MazeSolver(String file) throws InvalidMazeFileException {
        reset(file);
    }

    public void setMaze(String file) throws InvalidMazeFileException {
        reset(file);
    }

    private void reset(String file) throws InvalidMazeFileException {
        maze = new Maze(file);
        stack = new Stack<>();
        found = null;
    }

    public void printMaze() {
        maze.print();
    }

    public void solve() {
        for (int cell = 0; cell < maze.ROWS * maze.COLS && found == null; cell++) {
            MazePosition start = maze.getMazePosition(cell / maze.COLS, cell % maze.COLS);
            try {
                found = start.isStart() ? search(start) : null;
            } catch (EmptyStackException e) {
                found = false;
            }
        }
    }

    public void printPath() {
        if (found == null) {
            System.out.println("The current maze has not been solved yet");
        } else if (!found) {
            System.out.println("The current maze has no path from start to finish");
        } else {
            try {
                printBelow();
            } catch (EmptyStackException e) {
                System.out.println();
            }
        }
    }

    private void printBelow() throws EmptyStackException {
        if (!stack.isEmpty()) {
            MazePosition top = stack.pop();
            printBelow();
            System.out.print(top);
            stack.push(top);
        }
    }

    private MazePosition beside(MazePosition at, char way) {
        return maze.getMazePosition(at.getRow() + "N S".indexOf(way == 'N' || way == 'S' ? way : ' ') - 1,
                at.getColumn() + "W E".indexOf(way == 'W' || way == 'E' ? way : ' ') - 1);
    }

    private static String waysAfter(char way) {
        return new String[] {"NWE", "WSN", "SEW", "ENS"}["NWSE".indexOf(way)];
    }

    private boolean search(MazePosition start) throws EmptyStackException {
        return enter(start, "NWSE");
    }

    private boolean enter(MazePosition at, String ways) throws EmptyStackException {
        at.markOnPath();
        stack.push(at);
        if (at.isFinish()) {
            return true;
        }
        for (char way : ways.toCharArray()) {
            MazePosition next = beside(at, way);
            if (next != null && next.isClear() && enter(next, waysAfter(way))) {
                return true;
            }
        }
        stack.pop().markVisited();
        return false;
    }
}
