package project2;

import java.io.File;
import java.io.FileNotFoundException;
import java.util.Scanner;

/**
 * The maze itself. It can load itself from a file, solve itself, and turn
 * itself into a String.
 */
public class Maze
{
	/** All of the cells, it goes [row][column]. */
	private MazeCell[][] cells;
	/** The number of rows. */
	private int height;
	/** The number of columns. */
	private int width;
	/** Where the o is. */
	private MazeCell start;

	/**
	 * Makes an empty maze. You have to call load before it is any use.
	 */
	public Maze()
	{
		cells = new MazeCell[0][0];
	}

	/**
	 * Reads the maze in from a file.
	 * Precondition: the file is in the format from the project description.
	 * @param fileName the name of the file
	 * @throws FileNotFoundException if the file can't be opened
	 */
	public void load(String fileName) throws FileNotFoundException
	{
		Scanner input = new Scanner(new File(fileName));

		// the first two things are the size
		height = input.nextInt();
		width = input.nextInt();
		cells = new MazeCell[height][width];

		for (int r = 0; r < height; r++)
		{
			// rows never have spaces in the middle so next() gets the whole
			// row, and it skips the trailing white space for free
			String line = input.next();

			for (int c = 0; c < width; c++)
			{
				cells[r][c] = new MazeCell(r, c, line.charAt(c));

				// remember the start so we don't have to look for it later
				if (line.charAt(c) == MazeCell.START)
				{
					start = cells[r][c];
				}
			}
		}

		input.close();
	}

	/**
	 * Tries to get from the start to the goal.
	 * Postcondition: if there is a path it is marked with + signs.
	 * @param agenda an empty stack or queue
	 * @return true if there is a path
	 */
	public boolean solve(Agenda<MazeCell> agenda)
	{
		// step 1
		agenda.addItem(start);
		start.setVisited(true);

		// step 2
		while (!agenda.isEmpty())
		{
			MazeCell current = agenda.removeItem();

			// are we there yet?
			if (current.getContents() == MazeCell.GOAL)
			{
				drawPath(current);
				return true;
			}

			// the edges are always walls so these can't go out of bounds
			int r = current.getRow();
			int c = current.getCol();
			tryCell(cells[r - 1][c], current, agenda); // north
			tryCell(cells[r + 1][c], current, agenda); // south
			tryCell(cells[r][c + 1], current, agenda); // east
			tryCell(cells[r][c - 1], current, agenda); // west
		}

		// step 3, we ran out of places to look
		return false;
	}

	/**
	 * Puts a neighbor on the agenda, unless it's a wall or we already saw it.
	 * @param next the neighbor
	 * @param current the cell we are standing on
	 * @param agenda the agenda to put it on
	 */
	private void tryCell(MazeCell next, MazeCell current, Agenda<MazeCell> agenda)
	{
		if (next.getContents() != MazeCell.WALL && !next.getVisited())
		{
			// mark it now and not when it comes off (see the project update)
			next.setVisited(true);
			next.setCameFrom(current);
			agenda.addItem(next);
		}
	}

	/**
	 * Walks backwards from the goal leaving + signs like bread crumbs.
	 * @param goal the goal cell
	 */
	private void drawPath(MazeCell goal)
	{
		// back up one first so the * doesn't get written over
		MazeCell crumb = goal.getCameFrom();

		while (crumb != start)
		{
			crumb.setContents(MazeCell.PATH);
			crumb = crumb.getCameFrom();
		}
	}

	/**
	 * Makes the maze look the same way it does in the file.
	 * @return the size and then all of the rows
	 */
	public String toString()
	{
		StringBuffer result = new StringBuffer(height + " " + width);

		for (int r = 0; r < height; r++)
		{
			result.append("\n");
			for (int c = 0; c < width; c++)
			{
				result.append(cells[r][c].getContents());
			}
		}

		return result.toString();
	}
}
