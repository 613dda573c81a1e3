package project2;

/**
 * One square of the maze. It knows where it is, what is in it, if we have
 * been there yet, and which square we were on right before it.
 */
public class MazeCell
{
	/** The character for a wall. */
	public static final char WALL = '#';
	/** The character for an open space. */
	public static final char OPEN = '.';
	/** The character for the start (lower case letter, not zero!). */
	public static final char START = 'o';
	/** The character for the goal. */
	public static final char GOAL = '*';
	/** The character for an open space that is on the path. */
	public static final char PATH = '+';

	/** Which row this is in. */
	private int row;
	/** Which column this is in. */
	private int col;
	/** One of the five characters above. */
	private char contents;
	/** True once this has been put on the agenda. */
	private boolean visited;
	/** The cell we got here from. */
	private MazeCell cameFrom;

	/**
	 * Makes a cell that has not been visited.
	 * @param row the row, starting at 0
	 * @param col the column, starting at 0
	 * @param contents the character from the file
	 */
	public MazeCell(int row, int col, char contents)
	{
		this.row = row;
		this.col = col;
		this.contents = contents;
		visited = false;
		cameFrom = null;
	}

	/**
	 * Getter for the row.
	 * @return the row
	 */
	public int getRow()
	{
		return row;
	}

	/**
	 * Getter for the column.
	 * @return the column
	 */
	public int getCol()
	{
		return col;
	}

	/**
	 * Getter for the contents.
	 * @return the character in this cell
	 */
	public char getContents()
	{
		return contents;
	}

	/**
	 * Setter for the contents.
	 * @param contents the new character
	 */
	public void setContents(char contents)
	{
		this.contents = contents;
	}

	/**
	 * Getter for visited.
	 * @return true if the cell has been visited
	 */
	public boolean getVisited()
	{
		return visited;
	}

	/**
	 * Setter for visited.
	 * @param visited the new value
	 */
	public void setVisited(boolean visited)
	{
		this.visited = visited;
	}

	/**
	 * Getter for cameFrom.
	 * @return the cell before this one, or null for the start
	 */
	public MazeCell getCameFrom()
	{
		return cameFrom;
	}

	/**
	 * Setter for cameFrom.
	 * @param cameFrom the cell before this one
	 */
	public void setCameFrom(MazeCell cameFrom)
	{
		this.cameFrom = cameFrom;
	}
}
