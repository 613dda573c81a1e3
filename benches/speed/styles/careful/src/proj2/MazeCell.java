package proj2;

/**
 * One square of the maze, along with what the search knows about it.
 */
public class MazeCell
{
    public static final char WALL = '#';
    public static final char START = 'o';
    public static final char GOAL = '*';
    public static final char PATH = '+';

    private int row;
    private int col;
    private char contents;
    private boolean visited;
    private MazeCell previous;

    /**
     * Makes an unvisited cell.
     * @param row the row, counted from the top
     * @param col the column, counted from the left
     * @param contents the character from the file
     */
    public MazeCell(int row, int col, char contents)
    {
        this.row = row;
        this.col = col;
        this.contents = contents;
    }

    public int getRow()
    {
        return row;
    }

    public int getCol()
    {
        return col;
    }

    public char getContents()
    {
        return contents;
    }

    public void setContents(char contents)
    {
        this.contents = contents;
    }

    public boolean isVisited()
    {
        return visited;
    }

    public void setVisited(boolean visited)
    {
        this.visited = visited;
    }

    public MazeCell getPrevious()
    {
        return previous;
    }

    public void setPrevious(MazeCell previous)
    {
        this.previous = previous;
    }
}
