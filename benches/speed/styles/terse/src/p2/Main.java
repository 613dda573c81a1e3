package p2;
public class Main {
  public static void main(String[] a) {
    if (a.length != 2 || !a[1].matches("(?i)stack|queue")) { System.err.println("usage: file stack|queue"); return; }
    Maze m = new Maze();
    try { m.load(a[0]); } catch (java.io.IOException e) { System.err.println("can't open " + a[0]); return; }
    System.out.print(m);
    Agenda<MazeCell> ag = a[1].equalsIgnoreCase("queue") ? new Que<>() : new Stk<>();
    System.out.print(m.go(ag) ? "made it :)\n" + m : "stuck :(\n");
  }
}
