package edu.umbc.cs341.search.model;

/** A location in a maze, together with its contents and search state. */
public final class MazeCell {

    private final int row;
    private final int column;
    private final Terrain terrain;
    private boolean visited;
    private boolean onRoute;

    /**
     * Creates an unvisited cell.
     *
     * @param row     the zero-based row
     * @param column  the zero-based column
     * @param terrain the contents
     */
    MazeCell(final int row, final int column, final Terrain terrain) {
        this.row = row;
        this.column = column;
        this.terrain = terrain;
    }

    /**
     * Locates an adjacent cell.
     *
     * @param grid      the grid that contains this cell
     * @param direction the direction in which to look
     * @return the adjacent cell
     */
    MazeCell neighbor(final MazeCell[][] grid, final Direction direction) {
        return grid[row + direction.rowOffset][column + direction.columnOffset];
    }

    /**
     * Tests the contents of this cell.
     *
     * @param expected the terrain to compare with
     * @return {@code true} if this cell contains that terrain
     */
    boolean is(final Terrain expected) {
        return terrain == expected;
    }

    /**
     * Determines whether this cell has been placed on the agenda.
     *
     * @return {@code true} if it has
     */
    boolean isVisited() {
        return visited;
    }

    /** Records that this cell has been placed on the agenda. */
    void markVisited() {
        visited = true;
    }

    /** Records that this cell lies on the route to the goal. */
    void markOnRoute() {
        onRoute = true;
    }

    /**
     * Returns the symbol for this cell.
     *
     * @return a string of one character
     */
    @Override
    public String toString() {
        return onRoute && is(Terrain.OPEN) ? "+" : String.valueOf(terrain.symbol);
    }
}
