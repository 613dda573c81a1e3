import java.io.File;
import java.io.FileNotFoundException;
import java.util.ArrayDeque;
import java.util.Scanner;

interface Agenda<E> {
    boolean hasMore();

    void push(E item);

    E top();

    void pop();
}

class Pile<E> implements Agenda<E> {
    protected ArrayDeque<E> items = new ArrayDeque<>();

    public boolean hasMore() { return !items.isEmpty(); }

    public void push(E item) { items.addFirst(item); }

    public E top() { return items.getFirst(); }

    public void pop() { items.removeFirst(); }
}

class Line<E> extends Pile<E> {
    public void push(E item) { items.addLast(item); }
}

class MazeCell {
    char kind;
    int row;
    int col;
    MazeCell parent;
}

class Maze {
    MazeCell[][] grid;

    public String toString() {
        String text = "";
        for (MazeCell[] row : grid) {
            for (MazeCell cell : row) {
                text += cell.kind;
            }
            text += " \r\n";
        }
        return text;
    }
}

public class Solver {
    public static void main(String... args) {
        System.out.println("*** Maze solver ***");
        try (Scanner in = new Scanner(new File(args.length == 2 ? args[0] : ""))) {
            Maze maze = new Maze();
            Agenda<MazeCell> agenda = args[1].equals("stack") ? new Pile<>() : new Line<>();
            maze.grid = new MazeCell[in.nextInt()][in.nextInt()];
            for (int row = 0; row < maze.grid.length; row++) {
                int col = 0;
                for (char kind : in.next().toCharArray()) {
                    MazeCell cell = new MazeCell();
                    cell.kind = kind;
                    cell.row = row;
                    cell.col = col;
                    maze.grid[row][col++] = cell;
                    if (kind == 'o') {
                        cell.parent = cell;
                        agenda.push(cell);
                    }
                }
            }
            System.out.println("Input:\n" + maze);
            search(maze, agenda);
        } catch (FileNotFoundException e) {
            System.out.println("Give a readable maze file and an agenda.");
        }
    }

    static void search(Maze maze, Agenda<MazeCell> agenda) {
        while (agenda.hasMore()) {
            MazeCell cell = agenda.top();
            agenda.pop();
            if (cell.kind == '*') {
                int steps = 1;
                for (cell = cell.parent; cell.kind != 'o'; cell = cell.parent, steps++) {
                    cell.kind = '+';
                }
                System.out.print(maze + "Solved in " + steps + " steps");
                return;
            }
            MazeCell[][] grid = maze.grid;
            for (MazeCell next : new MazeCell[] {grid[cell.row - 1][cell.col], grid[cell.row + 1][cell.col],
                grid[cell.row][cell.col + 1], grid[cell.row][cell.col - 1]}) {
                if (next.kind != '#' && next.parent == null) {
                    next.parent = cell;
                    agenda.push(next);
                }
            }
        }
        System.err.println("Stuck!");
    }
}
