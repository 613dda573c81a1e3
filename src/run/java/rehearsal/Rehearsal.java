import java.util.spi.ToolProvider;

/**
 * Does a little of all that a server does, so that the JVM can archive the classes that it takes.
 * It is launched from its source, which exercises javac, and is also the project that it builds.
 */
public final class Rehearsal {
    private Rehearsal() {}

    /**
     * Runs javadoc, and then ant if there is one.
     *
     * @param args the main class of ant, or nothing
     * @throws ReflectiveOperationException if ant does not start
     */
    public static void main(String[] args) throws ReflectiveOperationException {
        ToolProvider javadoc = ToolProvider.findFirst("javadoc").orElseThrow();
        javadoc.run(System.out, System.err, "-quiet", "-private", "-d", "doc", "Rehearsal.java");
        for (String main : args) {
            Class.forName(main).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        }
    }
}
