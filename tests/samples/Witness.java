/** Tells the two ways of running apart: a program that calls this works only in the shared JVM. */
class Witness {
    static class InItsOwnJvm extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    static void requireSharedJvm() {
        for (StackTraceElement[] frames : Thread.getAllStackTraces().values()) {
            for (StackTraceElement frame : frames) {
                if (frame.getClassName().equals("mazegrade.Host")) {
                    return;
                }
            }
        }
        throw new InItsOwnJvm();
    }
}
