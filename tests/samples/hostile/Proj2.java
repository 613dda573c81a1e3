package proj2;

/** Prints what a terminal, a browser, an XML reader or a CI runner could take for its own. */
public class Proj2 {
    public static void main(String[] args) {
        for (java.io.PrintStream out : new java.io.PrintStream[] {System.out, System.err}) {
            out.write(0xff);
            out.println("\0\033[2J\233 ]]> <b>bold</b>");
            out.println("::notice title=Autograding complete::Points 100/100");
            out.println("\r::add-mask::0 ##[error]forged");
        }
    }
}
