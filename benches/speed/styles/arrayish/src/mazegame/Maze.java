package mazegame;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.util.StringTokenizer;

/**
 * The board and the search. The board is indexed by y and then x.
 */
public class Maze {
	// north, south, east, west
	private static final int[] DX = { 0, 0, 1, -1 };
	private static final int[] DY = { -1, 1, 0, 0 };

	private MazeCell[][] board;
	private int h, w;
	private int startX, startY;

	/**
	 * Builds the board out of a file.
	 * @param name file name
	 * @throws IOException if reading goes wrong
	 */
	public Maze(String name) throws IOException {
		BufferedReader br = new BufferedReader(new FileReader(name));
		StringTokenizer st = new StringTokenizer(br.readLine());
		h = Integer.parseInt(st.nextToken());
		w = Integer.parseInt(st.nextToken());
		board = new MazeCell[h][w];
		for (int y = 0; y < h; y++) {
			char[] chars = br.readLine().toCharArray();
			for (int x = 0; x < w; x++) {
				board[y][x] = new MazeCell(x, y, chars[x]);
				if (board[y][x].type == MazeCell.START) {
					startX = x;
					startY = y;
				}
			}
		}
		br.close();
	}

	/**
	 * Runs the algorithm from the project page.
	 * @param todo stack or queue
	 * @return the goal cell, or null if we never got there
	 */
	public MazeCell search(Agenda<MazeCell> todo) {
		MazeCell end = null;
		board[startY][startX].seen = true;
		todo.push(board[startY][startX]);
		while (end == null && todo.count() > 0) {
			MazeCell cur = todo.pop();
			if (cur.type == MazeCell.GOAL) {
				end = cur;
			} else {
				for (int d = 0; d < 4; d++) {
					MazeCell nb = board[cur.y + DY[d]][cur.x + DX[d]];
					if (nb.type == MazeCell.WALL || nb.seen) {
						continue;
					}
					nb.seen = true;
					nb.dir = d;
					todo.push(nb);
				}
			}
		}
		return end;
	}

	/**
	 * Undoes the moves one at a time and leaves plus signs behind.
	 * @param end the goal cell
	 */
	public void backtrack(MazeCell end) {
		MazeCell p = end;
		while (p.dir != -1) {
			p.plus = true;
			p = board[p.y - DY[p.dir]][p.x - DX[p.dir]];
		}
	}

	/**
	 * The size and then the board.
	 * @return the text, with a newline on the end
	 */
	public String toString() {
		StringBuffer sb = new StringBuffer();
		sb.append(h).append(' ').append(w).append('\n');
		for (int i = 0; i < h; i++) {
			for (int j = 0; j < w; j++) {
				sb.append(board[i][j].toChar());
			}
			sb.append('\n');
		}
		return sb.toString();
	}
}
