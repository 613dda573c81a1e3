package mazegame;

import java.io.IOException;

/**
 * Has main in it.
 */
public class Driver {
	/**
	 * Starts the program.
	 * @param args file name and agenda type
	 */
	public static void main(String[] args) {
		if (args.length != 2) {
			System.out.println("Wrong number of arguments! Need a file and stack or queue.");
			return;
		}

		Agenda<MazeCell> a;
		if (args[1].equals("stack")) {
			a = new MyStack<MazeCell>();
		} else if (args[1].equals("queue")) {
			a = new MyQueue<MazeCell>();
		} else {
			System.out.println("Second argument has to be stack or queue!");
			return;
		}

		try {
			Maze m = new Maze(args[0]);
			System.out.print(m);
			MazeCell end = m.search(a);
			if (end == null) {
				System.out.println("Maze is NOT solvable");
			} else {
				m.backtrack(end);
				System.out.println("Maze is solvable");
				System.out.print(m);
			}
		} catch (IOException e) {
			System.out.println("Problem with the file: " + e.getMessage());
		}
	}
}
