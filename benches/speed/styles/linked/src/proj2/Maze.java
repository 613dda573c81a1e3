package proj2;

import java.io.File;
import java.io.FileNotFoundException;
import java.util.Scanner;

/** A grid of cells that can be loaded, solved and printed. */
public class Maze {
    private MazeCell[][] cells;
    private MazeCell start;
    private int height, width;

    public void load(String fileName) throws FileNotFoundException {
        Scanner in = new Scanner(new File(fileName));
        height = in.nextInt();
        width = in.nextInt();
        cells = new MazeCell[height][width];
        for (int r = 0; r < height; r++) {
            String line = in.next();
            for (int c = 0; c < width; c++) {
                cells[r][c] = new MazeCell(r, c, line.charAt(c));
                if (line.charAt(c) == 'o') {
                    start = cells[r][c];
                }
            }
        }
        in.close();
    }

    public boolean solve(Agenda<MazeCell> agenda) {
        start.visited = true;
        agenda.add(start);
        while (!agenda.isEmpty()) {
            MazeCell current = agenda.remove();
            if (current.contents == '*') {
                for (MazeCell p = current.previous; p != start; p = p.previous) {
                    p.onPath = true;
                }
                return true;
            }
            visit(agenda, current, current.row - 1, current.col);
            visit(agenda, current, current.row + 1, current.col);
            visit(agenda, current, current.row, current.col + 1);
            visit(agenda, current, current.row, current.col - 1);
        }
        return false;
    }

    private void visit(Agenda<MazeCell> agenda, MazeCell from, int r, int c) {
        MazeCell next = cells[r][c];
        if (next.contents != '#' && !next.visited) {
            next.visited = true;
            next.previous = from;
            agenda.add(next);
        }
    }

    public String toString() {
        StringBuilder text = new StringBuilder(height + " " + width);
        for (MazeCell[] row : cells) {
            text.append('\n');
            for (MazeCell cell : row) {
                text.append(cell.onPath ? '+' : cell.contents);
            }
        }
        return text.toString();
    }
}
