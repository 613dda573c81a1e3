package edu.umbc.cs341.search.model;

/** The legal moves, declared in the order in which they must be tried. */
enum Direction {
    NORTH(-1, 0), SOUTH(1, 0), EAST(0, 1), WEST(0, -1);

    /** The change in row. */
    final int rowOffset;

    /** The change in column. */
    final int columnOffset;

    Direction(final int rowOffset, final int columnOffset) {
        this.rowOffset = rowOffset;
        this.columnOffset = columnOffset;
    }
}
