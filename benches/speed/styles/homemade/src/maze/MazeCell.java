/*
 * File:    MazeCell.java
 * Project: CMSC 341 Project 2
 */
package maze;

/**
 * A single cell. Instead of a parent pointer it stores the direction of the
 * move that entered it.
 */
public class MazeCell {

    /** Content codes, in the same order as SYMBOLS. */
    static final int NOTHING = 0, WALL = 1, START = 2, GOAL = 3;

    private static final String SYMBOLS = ".#o*";

    private int row, column;
    private int kind;
    private boolean visited = false;
    private boolean marked = false;
    private char enteredBy = ' ';

    /**
     * Construct a cell.
     * @param r its row
     * @param c its column
     * @param symbol its character in the file
     */
    public MazeCell( int r, int c, char symbol ) {
        row = r;
        column = c;
        kind = SYMBOLS.indexOf( symbol );
        if( kind < 0 )
            throw new IllegalArgumentException( "unknown symbol " + symbol );
    }

    /**
     * Row accessor.
     * @return the row
     */
    public int row( ) { return row; }

    /**
     * Column accessor.
     * @return the column
     */
    public int column( ) { return column; }

    /**
     * Content accessor.
     * @return NOTHING, WALL, START or GOAL
     */
    public int kind( ) { return kind; }

    /**
     * Direction accessor.
     * @return N, S, E or W, or a blank if never entered
     */
    public char enteredBy( ) { return enteredBy; }

    /**
     * Test if the search may move here.
     * @return true if not a wall and not visited
     */
    public boolean isFree( ) { return kind != WALL && !visited; }

    /**
     * Mark as visited.
     * @param direction the move that entered this cell
     */
    public void visit( char direction ) {
        visited = true;
        enteredBy = direction;
    }

    /** Mark as part of the path. */
    public void mark( ) { marked = true; }

    /**
     * Get the character to print.
     * @return the symbol
     */
    public char symbol( ) {
        if( marked && kind == NOTHING )
            return '+';
        return SYMBOLS.charAt( kind );
    }
} // end MazeCell
