package mazegrade;

import java.io.File;
import java.io.PrintStream;

/**
 * Runs one target of build.xml through ant's own library, so that three targets share one JVM.
 * It uses reflection, so that it compiles on a machine without ant.
 */
public final class AntDriver {
    private static final String ANT = "org.apache.tools.ant.";
    private static final int INFO = 2;

    private AntDriver() {}

    /** Takes ant's own arguments: -Dname=value, and at most one target. */
    public static void main(String[] args) throws Throwable {
        Object project = Reflection.create(Class.forName(ANT + "Project"));
        Object logger = Reflection.create(Class.forName(ANT + "DefaultLogger"));
        call(logger, "setMessageOutputLevel", int.class, INFO);
        call(logger, "setOutputPrintStream", PrintStream.class, System.out);
        call(logger, "setErrorPrintStream", PrintStream.class, System.err);
        call(project, "addBuildListener", Class.forName(ANT + "BuildListener"), logger);
        project.getClass().getMethod("init").invoke(project);

        File buildFile = new File("build.xml").getAbsoluteFile();
        String target = null;
        property(project, "ant.file=" + buildFile);
        for (String argument : args) {
            if (argument.startsWith("-D")) {
                property(project, argument.substring(2));
            } else {
                target = argument;
            }
        }
        Class.forName(ANT + "ProjectHelper").getMethod("configureProject", project.getClass(), File.class)
                .invoke(null, project, buildFile);
        Object byDefault = project.getClass().getMethod("getDefaultTarget").invoke(project);
        call(project, "executeTarget", String.class, target == null ? byDefault : target);
    }

    private static void property(Object project, String setting) throws ReflectiveOperationException {
        String[] parts = setting.split("=", 2);
        project.getClass().getMethod("setUserProperty", String.class, String.class).invoke(project, parts[0], parts[1]);
    }

    private static void call(Object target, String name, Class<?> type, Object argument) throws Throwable {
        Reflection.call(target.getClass().getMethod(name, type), target, argument);
    }
}
