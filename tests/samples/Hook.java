/** Nothing calls this. That a submission could add a shutdown hook is enough to give each run its own JVM. */
class Hook {
    static void add(Thread hook) {
        Runtime.getRuntime().addShutdownHook(hook);
    }
}
