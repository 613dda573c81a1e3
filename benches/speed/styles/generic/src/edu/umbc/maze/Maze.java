package edu.umbc.maze;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.*;

/** The maze and its search. */
public class Maze {
  private final MazeCell[][] board;
  private final Set<MazeCell> route = new HashSet<>();
  private MazeCell entrance;

  public Maze(String path) throws IOException {
    List<String> lines = Files.readAllLines(Paths.get(path));
    StringTokenizer header = new StringTokenizer(lines.get(0));
    int rows = Integer.parseInt(header.nextToken());
    int columns = Integer.parseInt(header.nextToken());
    board = new MazeCell[rows][columns];
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < columns; j++) {
        board[i][j] = new MazeCell(i, j, lines.get(i + 1).charAt(j));
        if (board[i][j].getKind() == MazeCell.Kind.START) {
          entrance = board[i][j];
        }
      }
    }
  }

  private List<MazeCell> neighborsOf(MazeCell cell) {
    int i = cell.getRow();
    int j = cell.getColumn();
    return Arrays.asList(board[i - 1][j], board[i + 1][j], board[i][j + 1], board[i][j - 1]);
  }

  public boolean search(Agenda<MazeCell> frontier) {
    Map<MazeCell, MazeCell> cameFrom = new HashMap<>();
    entrance.markExplored();
    frontier.insert(entrance);
    while (!frontier.isEmpty()) {
      MazeCell here = frontier.takeNext();
      if (here.getKind() == MazeCell.Kind.GOAL) {
        MazeCell back = cameFrom.get(here);
        while (back != entrance) {
          route.add(back);
          back = cameFrom.get(back);
        }
        return true;
      }
      for (MazeCell neighbor : neighborsOf(here)) {
        if (neighbor.getKind() != MazeCell.Kind.WALL && !neighbor.isExplored()) {
          neighbor.markExplored();
          cameFrom.put(neighbor, here);
          frontier.insert(neighbor);
        }
      }
    }
    return false;
  }

  @Override
  public String toString() {
    StringJoiner result = new StringJoiner(System.lineSeparator());
    result.add(board.length + " " + board[0].length);
    for (MazeCell[] cells : board) {
      StringBuilder line = new StringBuilder();
      for (MazeCell cell : cells) {
        line.append(route.contains(cell) ? '+' : cell.getSymbol());
      }
      result.add(line);
    }
    return result.toString();
  }
}
