package p2;
import java.io.*;
public class Maze {
  static MazeCell[][] g;
  static MazeCell s;
  static int h, w;

  void load(String f) throws IOException {
    String[] t;
    try (InputStream in = new FileInputStream(f)) { t = new String(in.readAllBytes()).trim().split("\\s+"); }
    h = Integer.parseInt(t[0]); w = Integer.parseInt(t[1]);
    g = new MazeCell[h][w];
    for (int i = 0; i < h; i++)
      for (int j = 0; j < w; j++) {
        g[i][j] = new MazeCell(i, j, t[i+2].charAt(j));
        if (g[i][j].ch == 'o') s = g[i][j];
      }
  }

  boolean go(Agenda<MazeCell> a) {
    s.v = true; a.put(s);
    while (!a.empty()) {
      MazeCell x = a.get();
      if (x.ch == '*') {
        for (x = x.p; x != s; x = x.p) x.ch = '+';
        return true;
      }
      for (MazeCell n : new MazeCell[] {g[x.r-1][x.c], g[x.r+1][x.c], g[x.r][x.c+1], g[x.r][x.c-1]})
        if (n.ch != '#' && !n.v) { n.v = true; n.p = x; a.put(n); }
    }
    return false;
  }

  public String toString() {
    StringBuilder b = new StringBuilder(h + " " + w + "\n");
    for (MazeCell[] row : g) { for (MazeCell x : row) b.append(x.ch); b.append('\n'); }
    return b.toString();
  }
}
