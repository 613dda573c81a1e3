package proj2;

import java.io.FileNotFoundException;

/**
 * Driver for Project 2.
 */
public class Project2
{
    /**
     * Loads a maze, echoes it and tries to solve it.
     * @param args the maze file, then "stack" or "queue"
     */
    public static void main(String[] args)
    {
        if (args.length != 2)
        {
            System.out.println("Usage: Project2 <maze file> <stack|queue>");
            System.exit(1);
        }

        Maze maze = new Maze();
        try
        {
            maze.load(args[0]);
        }
        catch (FileNotFoundException e)
        {
            System.out.println("Could not open " + args[0]);
            System.exit(1);
        }
        System.out.println(maze);

        Agenda<MazeCell> agenda;
        if (args[1].equalsIgnoreCase("queue"))
            agenda = new QueueAgenda<MazeCell>();
        else
            agenda = new StackAgenda<MazeCell>();

        if (maze.solve(agenda))
        {
            System.out.println("Maze is solvable");
            System.out.println(maze);
        }
        else
            System.out.println("Maze is NOT solvable");
    }
}
