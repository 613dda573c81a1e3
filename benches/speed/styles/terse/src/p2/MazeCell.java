package p2;
public class MazeCell {
  int r, c; char ch; boolean v; MazeCell p;
  MazeCell(int r, int c, char ch) { this.r = r; this.c = c; this.ch = ch; }
}
