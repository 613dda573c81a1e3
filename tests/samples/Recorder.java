import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;

/** Runs a sample on many mazes in one JVM, with a NUL after what it prints for each. */
public final class Recorder {
    private Recorder() {}

    /** Takes the folder of its classes, and then each run's arguments, with a space between them. */
    public static void main(String[] args) throws Exception {
        for (int run = 1; run < args.length; run++) {
            String[] words = args[run].split(" ");
            try (URLClassLoader loader = new URLClassLoader(new URL[] {new File(args[0]).toURI().toURL()})) {
                if (words.length > 1) {
                    loader.loadClass("proj2.Proj2").getMethod("main", String[].class).invoke(null, (Object) words);
                } else {
                    Object solver = loader.loadClass("MazeSolver").getConstructor(String.class).newInstance(words[0]);
                    for (String name : "printMaze printPath solve printMaze printPath printPath".split(" ")) {
                        solver.getClass().getMethod(name).invoke(solver);
                        System.out.println();
                    }
                }
            }
            System.out.print('\0');
        }
    }
}
