package mazegrade;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Runs the student's TestStack against one of our stacks. */
public final class TestStackDriver {
    private TestStackDriver() {}

    /**
     * Takes the kind of stack; whether it throws java.util's exception; what push(null) throws, or "-";
     * and whether toString lists the items.
     */
    public static void main(String[] args) throws Throwable {
        Specimen.choose(Specimen.Kind.valueOf(args[0]), Boolean.parseBoolean(args[1]), args[2].equals("-") ? null : args[2]);
        Specimen.describes = Boolean.parseBoolean(args[3]);
        // It holds these arguments, and so would tell the test which stack it has.
        System.clearProperty("sun.java.command");
        Class<?> test = Student.type("TestStack");
        Method main = Student.method(test, "main", 1);
        Object[] arguments = {new String[0]};
        if (main == null) {
            main = Student.method(test, "main", 0);
            arguments = new Object[0];
        }
        Student.call(main, Modifier.isStatic(main.getModifiers()) ? null : Student.create(test), arguments);
    }
}
