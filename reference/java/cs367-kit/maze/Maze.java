package maze;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

/**
 * A grid of squares, read from a file.
 *
 * <p>The file has three lines of two numbers each (rows and columns; the start; the finish), and
 * then a line for each row, with a symbol for each wall and each clear square: see MazePosition.
 */
public class Maze {
    /** What stands between two squares of a row. */
    private static final String SEPARATOR = "";
    private static final int HEADER_LINES = 3;
    private static final int MAX_SQUARES = 16000000;

    /** The number of rows. */
    public final int ROWS;

    /** The number of columns. */
    public final int COLS;

    private final MazePosition[][] squares;

    /** Reads the maze in the named file. */
    public Maze(String filename) throws InvalidMazeFileException {
        List<String> lines = read(filename);
        int[] size = twoNumbers(lines, 0);
        int[] start = twoNumbers(lines, 1);
        int[] finish = twoNumbers(lines, 2);
        ROWS = size[0];
        COLS = size[1];
        require(ROWS > 0 && COLS > 0 && ROWS <= MAX_SQUARES / COLS, "the size is out of range");
        require(lines.size() - HEADER_LINES >= ROWS, "there are fewer than " + ROWS + " rows");
        for (String extra : lines.subList(HEADER_LINES + ROWS, lines.size())) {
            require(extra.trim().isEmpty(), "there are more than " + ROWS + " rows");
        }

        squares = new MazePosition[ROWS][COLS];
        for (int row = 0; row < ROWS; row++) {
            String line = withoutSeparators(lines.get(HEADER_LINES + row));
            require(line.length() <= COLS || line.substring(COLS).trim().isEmpty(), "a row is too long");
            for (int col = 0; col < COLS; col++) {
                char symbol = col < line.length() ? line.charAt(col) : MazePosition.CLEAR;
                require(symbol == MazePosition.WALL || symbol == MazePosition.CLEAR,
                        "a square is neither '" + MazePosition.WALL + "' nor '" + MazePosition.CLEAR + "'");
                squares[row][col] = new MazePosition(row, col, symbol,
                        row == start[0] && col == start[1], row == finish[0] && col == finish[1]);
            }
        }
        for (int[] end : new int[][] {start, finish}) {
            require(contains(end[0], end[1]) && squares[end[0]][end[1]].isClear(),
                    "the start and the finish must be clear squares");
        }
    }

    /** Returns the square at a row and a column, or null outside the maze. */
    public MazePosition getMazePosition(int row, int col) {
        return contains(row, col) ? squares[row][col] : null;
    }

    /** Prints each row between two '|'. */
    public void print() {
        for (MazePosition[] row : squares) {
            StringBuilder line = new StringBuilder("|");
            for (MazePosition square : row) {
                line.append(square == row[0] ? "" : SEPARATOR).append(square.symbol());
            }
            System.out.println(line.append('|'));
        }
    }

    private boolean contains(int row, int col) {
        return row >= 0 && row < ROWS && col >= 0 && col < COLS;
    }

    private static String withoutSeparators(String line) {
        StringBuilder symbols = new StringBuilder();
        for (int at = 0; at < line.length(); at += 1 + SEPARATOR.length()) {
            symbols.append(line.charAt(at));
        }
        return symbols.toString();
    }

    private static List<String> read(String filename) throws InvalidMazeFileException {
        List<String> lines = new ArrayList<>();
        try (BufferedReader in = new BufferedReader(new FileReader(filename))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                lines.add(line);
            }
        } catch (IOException e) {
            throw new InvalidMazeFileException("cannot read " + filename);
        }
        return lines;
    }

    private static int[] twoNumbers(List<String> lines, int index) throws InvalidMazeFileException {
        String problem = "line " + (index + 1) + " must hold two whole numbers";
        StringTokenizer words = new StringTokenizer(index < lines.size() ? lines.get(index) : "");
        require(words.countTokens() == 2, problem);
        try {
            return new int[] {Integer.parseInt(words.nextToken()), Integer.parseInt(words.nextToken())};
        } catch (NumberFormatException e) {
            throw new InvalidMazeFileException(problem);
        }
    }

    private static void require(boolean holds, String problem) throws InvalidMazeFileException {
        if (!holds) {
            throw new InvalidMazeFileException(problem);
        }
    }
}
