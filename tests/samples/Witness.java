/** Tells the two ways of running apart: a program that calls this works only in the shared JVM. */
class Witness {
    static void requireSharedJvm() {
        if (!System.getProperty("sun.java.command").startsWith("mazegrade.Host")) {
            throw new IllegalStateException("in a JVM of its own");
        }
    }
}
