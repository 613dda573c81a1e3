package pathfinder;

import java.util.ArrayList;
import java.util.List;

/**
 * A vertex in the maze graph. Each cell keeps a list of the cells next to it.
 */
public class MazeCell {

    private final char symbol;
    private final List<MazeCell> exits = new ArrayList<>();
    private MazeCell parent;
    private boolean discovered;
    private boolean onRoute;

    MazeCell(char symbol) {
        this.symbol = symbol;
    }

    boolean isWall() {
        return this.symbol == '#';
    }

    boolean isStart() {
        return this.symbol == 'o';
    }

    boolean isGoal() {
        return this.symbol == '*';
    }

    boolean isDiscovered() {
        return this.discovered;
    }

    List<MazeCell> getExits() {
        return this.exits;
    }

    /** Records a neighbor as an exit, unless it is a wall. */
    void connect(MazeCell other) {
        if (!other.isWall()) {
            this.exits.add(other);
        }
    }

    /** Marks this cell as visited and remembers how it was reached. */
    void discoverFrom(MazeCell source) {
        this.discovered = true;
        this.parent = source;
    }

    /** Flags every cell between this one and the start. */
    void traceRoute() {
        for (MazeCell cell = this.parent; !cell.isStart(); cell = cell.parent) {
            cell.onRoute = true;
        }
    }

    @Override
    public String toString() {
        return Character.toString(this.onRoute ? '+' : this.symbol);
    }
}
