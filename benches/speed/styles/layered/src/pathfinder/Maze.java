package pathfinder;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;

/**
 * The maze model. Searching is left to {@link Explorer}.
 */
public class Maze {

    private int numRows;
    private int numColumns;
    private MazeCell[][] layout;
    private MazeCell entrance;

    /**
     * Reads the whole file and splits it into words: two numbers, then the rows.
     *
     * @param location the path of the maze file
     * @throws IOException if the file cannot be read
     */
    public void loadFrom(String location) throws IOException {
        String[] words;
        try (InputStream stream = new FileInputStream(location)) {
            words = new String(stream.readAllBytes(), StandardCharsets.UTF_8).trim().split("\\s+");
        }
        this.numRows = Integer.parseInt(words[0]);
        this.numColumns = Integer.parseInt(words[1]);
        this.layout = new MazeCell[this.numRows][this.numColumns];

        for (int row = 0; row < this.numRows; row++) {
            for (int column = 0; column < this.numColumns; column++) {
                MazeCell cell = new MazeCell(words[row + 2].charAt(column));
                this.layout[row][column] = cell;
                if (cell.isStart()) {
                    this.entrance = cell;
                }
            }
        }
        this.linkCells();
    }

    /** Connects each inner cell to its north, south, east and west neighbors. */
    private void linkCells() {
        for (int row = 1; row < this.numRows - 1; row++) {
            for (int column = 1; column < this.numColumns - 1; column++) {
                MazeCell cell = this.layout[row][column];
                cell.connect(this.layout[row - 1][column]);
                cell.connect(this.layout[row + 1][column]);
                cell.connect(this.layout[row][column + 1]);
                cell.connect(this.layout[row][column - 1]);
            }
        }
    }

    MazeCell getEntrance() {
        return this.entrance;
    }

    @Override
    public String toString() {
        StringWriter text = new StringWriter();
        PrintWriter writer = new PrintWriter(text);
        writer.printf("%d %d%n", this.numRows, this.numColumns);
        for (MazeCell[] line : this.layout) {
            for (MazeCell cell : line) {
                writer.print(cell);
            }
            writer.println();
        }
        return text.toString();
    }
}
