package project2;

import java.io.FileNotFoundException;

/**
 * CMSC 341 Project 2. This is the class with main in it. It checks the
 * arguments, and then has the Maze do everything else.
 */
public class SolveMaze
{
	/**
	 * Loads a maze, prints it, and tries to solve it.
	 * @param args the file name and then either stack or queue
	 */
	public static void main(String[] args)
	{
		// make sure we got both arguments
		if (args.length != 2)
		{
			System.out.println("Oops, I need exactly two arguments: a maze file and then stack or queue.");
			System.exit(1);
		}

		// figure out which agenda they want
		Agenda<MazeCell> agenda = null;
		if (args[1].equalsIgnoreCase("stack"))
		{
			agenda = new StackAgenda<MazeCell>();
		}
		else if (args[1].equalsIgnoreCase("queue"))
		{
			agenda = new QueueAgenda<MazeCell>();
		}
		else
		{
			System.out.println("Oops, the second argument has to be stack or queue, not " + args[1]);
			System.exit(1);
		}

		Maze maze = new Maze();
		try
		{
			maze.load(args[0]);
		}
		catch (FileNotFoundException e)
		{
			System.out.println("Oops, I couldn't open " + args[0]);
			System.exit(1);
		}

		System.out.println("Here is the maze:");
		System.out.println(maze);
		System.out.println();

		if (maze.solve(agenda))
		{
			System.out.println("I made it to the goal! Here is the way I went:");
			System.out.println(maze);
		}
		else
		{
			System.out.println("Sorry, you can't get to the goal from the start.");
		}
	}
}
