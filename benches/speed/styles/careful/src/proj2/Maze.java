package proj2;

import java.io.File;
import java.io.FileNotFoundException;
import java.util.Scanner;

/**
 * A rectangular maze that can be loaded, solved and printed.
 * Class invariant: once loaded, every edge cell is a wall.
 */
public class Maze
{
    private MazeCell[][] cells;
    private MazeCell start;
    private int height;
    private int width;

    /**
     * Reads the maze from a file.
     * @param fileName the name of the file
     * @throws FileNotFoundException if it cannot be opened
     */
    public void load(String fileName) throws FileNotFoundException
    {
        Scanner in = new Scanner(new File(fileName));
        height = in.nextInt();
        width = in.nextInt();
        in.nextLine();
        cells = new MazeCell[height][width];

        for (int r = 0; r < height; r++)
        {
            String line = in.nextLine();
            for (int c = 0; c < width; c++)
            {
                cells[r][c] = new MazeCell(r, c, line.charAt(c));
                if (line.charAt(c) == MazeCell.START)
                    start = cells[r][c];
            }
        }
        in.close();
    }

    /**
     * Searches for the goal. Postcondition: the path, if any, is marked.
     * @param agenda an empty agenda
     * @return true if the goal can be reached
     */
    public boolean solve(Agenda<MazeCell> agenda)
    {
        start.setVisited(true);
        agenda.add(start);

        while (!agenda.isEmpty())
        {
            MazeCell current = agenda.remove();
            if (current.getContents() == MazeCell.GOAL)
            {
                markPath(current);
                return true;
            }

            int r = current.getRow();
            int c = current.getCol();
            visit(cells[r - 1][c], current, agenda);
            visit(cells[r + 1][c], current, agenda);
            visit(cells[r][c + 1], current, agenda);
            visit(cells[r][c - 1], current, agenda);
        }
        return false;
    }

    /** Adds a neighbor to the agenda unless it is a wall or was seen before. */
    private void visit(MazeCell next, MazeCell from, Agenda<MazeCell> agenda)
    {
        if (next.getContents() != MazeCell.WALL && !next.isVisited())
        {
            next.setVisited(true);
            next.setPrevious(from);
            agenda.add(next);
        }
    }

    /** Walks back from the goal to the start, marking the cells between. */
    private void markPath(MazeCell goal)
    {
        MazeCell step = goal.getPrevious();
        while (step != start)
        {
            step.setContents(MazeCell.PATH);
            step = step.getPrevious();
        }
    }

    /**
     * Draws the maze.
     * @return the maze in the same format as the file
     */
    public String toString()
    {
        String result = height + " " + width;
        for (int r = 0; r < height; r++)
        {
            result += "\n";
            for (int c = 0; c < width; c++)
                result += cells[r][c].getContents();
        }
        return result;
    }
}
