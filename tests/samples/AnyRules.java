import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Solves a maze by an agenda, in whatever symbols and by whatever rules a test fills in. */
public class AnyRules {
    /** The symbols of a wall, an open cell, the path, the start and the goal; the separator; the order; whether to mark late. */
    private static final String[] SETTINGS = {""};

    private record Step(int row, int col, Step from) {}

    public static void main(String[] args) throws IOException {
        String symbols = SETTINGS[0];
        boolean marksLate = Boolean.parseBoolean(SETTINGS[3]);
        List<String> lines = Files.readAllLines(Path.of(args[0]));
        char[][] grid = new char[lines.size() - 1][];
        Deque<Step> agenda = new ArrayDeque<>();
        for (int row = 0; row < grid.length; row++) {
            String line = lines.get(row + 1).strip().replace(SETTINGS[1], "");
            grid[row] = line.toCharArray();
            if (line.indexOf(symbols.charAt(3)) >= 0) {
                agenda.add(new Step(row, line.indexOf(symbols.charAt(3)), null));
            }
        }
        print(grid);
        boolean[][] marked = new boolean[grid.length][grid[0].length];
        marked[agenda.peek().row][agenda.peek().col] = !marksLate;
        while (!agenda.isEmpty()) {
            Step step = args[1].equals("stack") ? agenda.removeLast() : agenda.removeFirst();
            if (marksLate && marked[step.row][step.col]) {
                continue;
            }
            marked[step.row][step.col] = true;
            if (grid[step.row][step.col] == symbols.charAt(4)) {
                for (Step back = step.from; back.from != null; back = back.from) {
                    grid[back.row][back.col] = symbols.charAt(2);
                }
                System.out.println("Maze is solvable");
                print(grid);
                return;
            }
            for (char way : SETTINGS[2].toCharArray()) {
                int row = step.row + (way == 'S' ? 1 : way == 'N' ? -1 : 0);
                int col = step.col + (way == 'E' ? 1 : way == 'W' ? -1 : 0);
                if (row >= 0 && row < grid.length && col >= 0 && col < grid[0].length
                        && grid[row][col] != symbols.charAt(0) && !marked[row][col]) {
                    marked[row][col] = !marksLate;
                    agenda.addLast(new Step(row, col, step));
                }
            }
        }
        System.out.println("Maze is NOT solvable");
    }

    private static void print(char[][] grid) {
        StringBuilder text = new StringBuilder(grid.length + " " + grid[0].length);
        for (char[] row : grid) {
            text.append('\n').append(String.join(SETTINGS[1], new String(row).split("")));
        }
        System.out.println(text);
    }
}
