/** Stands in for a program that does not work, so that its build.xml can still be tried. It prints its maze file. */
public class StandIn {
    /** Prints the file that the first argument names. */
    public static void main(String[] args) throws java.io.IOException {
        System.out.println(new String(java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(args[0])), "UTF-8"));
    }
}
