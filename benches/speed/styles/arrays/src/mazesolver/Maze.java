package mazesolver;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;

public class Maze
{
	// north, south, east, west
	private static final int[] DY = {-1, 1, 0, 0};
	private static final int[] DX = {0, 0, 1, -1};

	private MazeCell[][] grid;
	private int numRows, numCols, startX, startY;

	public Maze(String name) throws IOException
	{
		BufferedReader br = new BufferedReader(new FileReader(name));
		String[] dims = br.readLine().trim().split("\\s+");
		numRows = Integer.parseInt(dims[0]);
		numCols = Integer.parseInt(dims[1]);
		grid = new MazeCell[numRows][numCols];
		for (int y = 0; y < numRows; y++) {
			String s = br.readLine();
			for (int x = 0; x < numCols; x++) {
				MazeCell m = new MazeCell();
				m.x = x;
				m.y = y;
				m.symbol = s.charAt(x);
				grid[y][x] = m;
				if (m.symbol == 'o') {
					startX = x;
					startY = y;
				}
			}
		}
		br.close();
	}

	public boolean findPath(Agenda<MazeCell> todo)
	{
		MazeCell first = grid[startY][startX];
		first.seen = true;
		todo.push(first);
		while (todo.size() > 0) {
			MazeCell cur = todo.pop();
			if (cur.symbol == '*') {
				drawPath(cur);
				return true;
			}
			for (int d = 0; d < 4; d++) {
				MazeCell nb = grid[cur.y + DY[d]][cur.x + DX[d]];
				if (nb.symbol == '#' || nb.seen)
					continue;
				nb.seen = true;
				nb.fromX = cur.x;
				nb.fromY = cur.y;
				todo.push(nb);
			}
		}
		return false;
	}

	private void drawPath(MazeCell goal)
	{
		MazeCell step = grid[goal.fromY][goal.fromX];
		while (step.symbol != 'o') {
			step.symbol = '+';
			step = grid[step.fromY][step.fromX];
		}
	}

	public String toString()
	{
		StringBuffer sb = new StringBuffer(numRows + " " + numCols + "\n");
		for (int i = 0; i < numRows; i++) {
			for (int j = 0; j < numCols; j++)
				sb.append(grid[i][j].symbol);
			sb.append("\n");
		}
		return sb.toString();
	}
}
