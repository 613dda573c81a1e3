package mazesolver;

import java.io.IOException;

public class Driver
{
	public static void main(String[] args)
	{
		if (args.length != 2 || !args[1].toLowerCase().matches("stack|queue")) {
			System.out.println("Error: give a file name and then stack or queue.");
			return;
		}
		Maze m;
		try {
			m = new Maze(args[0]);
		} catch (IOException e) {
			System.out.println("Error: could not read the file " + args[0]);
			return;
		}
		System.out.println(m);
		Agenda<MazeCell> todo = new ArrayStack<MazeCell>();
		if (args[1].equalsIgnoreCase("queue"))
			todo = new ArrayQueue<MazeCell>();
		if (m.findPath(todo))
			System.out.println("A path was found!\n\n" + m);
		else
			System.out.println("There is no path to the goal.");
	}
}
