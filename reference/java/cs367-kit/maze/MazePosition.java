package maze;

/** One square of a maze: a wall, clear, visited (a dead end), or on the path. */
public class MazePosition {
    static final char WALL = '+';
    static final char CLEAR = ' ';
    private static final char DEAD_END = '.';
    private static final char ON_PATH = 'o';

    private final int row;
    private final int column;
    private final boolean start;
    private final boolean finish;
    private char symbol;

    MazePosition(int row, int column, char symbol, boolean start, boolean finish) {
        this.row = row;
        this.column = column;
        this.symbol = symbol;
        this.start = start;
        this.finish = finish;
    }

    /** Returns the row, counted from 0 at the top. */
    public int getRow() {
        return row;
    }

    /** Returns the column, counted from 0 at the left. */
    public int getColumn() {
        return column;
    }

    /** Tells whether this is the start. */
    public boolean isStart() {
        return start;
    }

    /** Tells whether this is the finish. */
    public boolean isFinish() {
        return finish;
    }

    /** Tells whether this is a wall. */
    public boolean isWall() {
        return symbol == WALL;
    }

    /** Tells whether this is an open square that has never been marked. */
    public boolean isClear() {
        return symbol == CLEAR;
    }

    /** Tells whether this square has been marked, as a dead end or as on the path. */
    public boolean isVisited() {
        return symbol == DEAD_END || symbol == ON_PATH;
    }

    /** Tells whether this square is marked as on the path. */
    public boolean isOnPath() {
        return symbol == ON_PATH;
    }

    /** Marks this square as on the path. */
    public void markOnPath() {
        symbol = ON_PATH;
    }

    /** Marks this square as a dead end. */
    public void markVisited() {
        symbol = DEAD_END;
    }

    char symbol() {
        return symbol;
    }

    /** Returns the position as (row,col). */
    @Override
    public String toString() {
        return "(" + row + "," + column + ")";
    }
}
