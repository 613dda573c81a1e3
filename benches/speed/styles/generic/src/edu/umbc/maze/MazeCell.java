package edu.umbc.maze;

/** A location in the maze, and what is there. */
public class MazeCell {
  /** What a cell can hold, in the order of SYMBOLS. */
  public enum Kind { WALL, OPEN, START, GOAL }

  private static final String SYMBOLS = "#.o*";
  private final int row;
  private final int column;
  private final Kind kind;
  private boolean explored;

  public MazeCell(int row, int column, char symbol) {
    this.row = row;
    this.column = column;
    this.kind = Kind.values()[SYMBOLS.indexOf(symbol)];
  }

  public int getRow() { return row; }
  public int getColumn() { return column; }
  public Kind getKind() { return kind; }
  public char getSymbol() { return SYMBOLS.charAt(kind.ordinal()); }
  public boolean isExplored() { return explored; }
  public void markExplored() { explored = true; }
}
