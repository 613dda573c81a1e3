package edu.umbc.cs341.search.model;

import java.io.FileReader;
import java.io.IOException;
import java.io.LineNumberReader;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import edu.umbc.cs341.search.agenda.Agenda;

/** A rectangular grid of cells that is enclosed by walls. */
public final class Maze {

    private static final Pattern HEADER = Pattern.compile("(\\d+)\\s+(\\d+)");

    private final MazeCell[][] grid;

    private Maze(final MazeCell[][] grid) {
        this.grid = grid;
    }

    /**
     * Reads a maze from a file.
     *
     * @param fileName the name of the file
     * @return the maze that the file describes
     * @throws IOException if the file is unreadable or malformed
     */
    public static Maze fromFile(final String fileName) throws IOException {
        try (LineNumberReader reader = new LineNumberReader(new FileReader(fileName))) {
            final Matcher header = HEADER.matcher(requireLine(reader));
            if (!header.matches()) {
                throw new IOException("the first line must give the height and width");
            }
            final int height = Integer.parseInt(header.group(1));
            final int width = Integer.parseInt(header.group(2));

            final MazeCell[][] grid = new MazeCell[height][width];
            for (int row = 0; row < height; row++) {
                final String text = requireLine(reader);
                if (text.length() != width) {
                    throw new IOException("line " + reader.getLineNumber() + " has the wrong length");
                }
                for (int column = 0; column < width; column++) {
                    grid[row][column] = new MazeCell(row, column, Terrain.of(text.charAt(column)));
                }
            }
            return new Maze(grid);
        }
    }

    /** Reads one line, which must exist, without its surrounding white space. */
    private static String requireLine(final LineNumberReader reader) throws IOException {
        final String line = reader.readLine();
        if (line == null) {
            throw new IOException("unexpected end of file");
        }
        return line.trim();
    }

    /**
     * Searches for a route from the start to the goal, and marks it.
     *
     * @param agenda an empty agenda, which determines the order of exploration
     * @return {@code true} if a route exists
     */
    public boolean solve(final Agenda<MazeCell> agenda) {
        final Map<MazeCell, MazeCell> predecessors = new HashMap<>();
        final MazeCell origin = findStart();
        origin.markVisited();
        agenda.add(origin);

        while (!agenda.isEmpty()) {
            final MazeCell current = agenda.remove();
            if (current.is(Terrain.GOAL)) {
                markRoute(current, predecessors);
                return true;
            }
            for (final Direction direction : Direction.values()) {
                final MazeCell candidate = current.neighbor(grid, direction);
                if (!candidate.is(Terrain.WALL) && !candidate.isVisited()) {
                    candidate.markVisited();
                    predecessors.put(candidate, current);
                    agenda.add(candidate);
                }
            }
        }
        return false;
    }

    /** Locates the starting cell. */
    private MazeCell findStart() {
        for (final MazeCell[] row : grid) {
            for (final MazeCell cell : row) {
                if (cell.is(Terrain.START)) {
                    return cell;
                }
            }
        }
        throw new IllegalStateException("the maze has no starting location");
    }

    /** Marks the goal and each of its predecessors; the start has none. */
    private static void markRoute(final MazeCell goal, final Map<MazeCell, MazeCell> predecessors) {
        MazeCell cell = goal;
        while (cell != null) {
            cell.markOnRoute();
            cell = predecessors.get(cell);
        }
    }

    /**
     * Renders this maze in the format of a maze file.
     *
     * @return the dimensions, followed by one line for each row
     */
    @Override
    public String toString() {
        final StringJoiner lines = new StringJoiner(System.lineSeparator());
        lines.add(String.format("%d %d", grid.length, grid[0].length));
        for (final MazeCell[] row : grid) {
            final StringBuilder text = new StringBuilder();
            for (final MazeCell cell : row) {
                text.append(cell);
            }
            lines.add(text);
        }
        return lines.toString();
    }
}
