package mazegame;

/**
 * Holds the info for one spot. Maze uses the fields directly.
 */
public class MazeCell {
	static final int WALL = 0;
	static final int EMPTY = 1;
	static final int START = 2;
	static final int GOAL = 3;

	// the index of each character is its type number
	static final String SYMBOLS = "#.o*";

	int x;
	int y;
	int type;
	int dir = -1; // which way we were moving when we got here
	boolean seen = false;
	boolean plus = false;

	/**
	 * Constructor.
	 * @param x column
	 * @param y row
	 * @param ch character in the file
	 */
	public MazeCell(int x, int y, char ch) {
		this.x = x;
		this.y = y;
		type = SYMBOLS.indexOf(ch);
	}

	/**
	 * Turns the cell back into a character.
	 * @return what to print
	 */
	public char toChar() {
		if (plus && type == EMPTY) {
			return '+';
		}
		return SYMBOLS.charAt(type);
	}
}
