package proj2;

/** One square of the maze. */
public class MazeCell {
    final int row, col;
    final char contents;
    boolean visited, onPath;
    MazeCell previous;

    MazeCell(int row, int col, char contents) {
        this.row = row;
        this.col = col;
        this.contents = contents;
    }
}
