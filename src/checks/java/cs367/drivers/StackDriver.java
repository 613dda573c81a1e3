package mazegrade;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** Makes the calls in a file on the student's Stack, and prints a line for what each did. */
public final class StackDriver {
    private final Class<?> type = Reflection.type("Stack");
    private final Object[] stacks = new Object[2];
    private final Map<String, Method> methods = new HashMap<>();
    private final Map<String, Object> items = new HashMap<>();
    private final Map<Object, String> spellings = new IdentityHashMap<>();

    private StackDriver() throws ClassNotFoundException {}

    /** Takes a file with a line "STACK METHOD [ITEM]" for each call; or COUNT ITEM, to measure that many pushes and pops. */
    public static void main(String[] args) throws Throwable {
        PrintStream report = Reflection.silence();
        StackDriver driver = new StackDriver();
        if (args.length == 2) {
            report.println(driver.measure(Integer.parseInt(args[0]), driver.item(args[1])));
            return;
        }
        try (BufferedReader calls = new BufferedReader(new FileReader(args[0]))) {
            for (String call = calls.readLine(); call != null; call = calls.readLine()) {
                report.println(driver.perform(call.split(" ")));
            }
        }
    }

    private String perform(String[] call) {
        try {
            int which = Integer.parseInt(call[0]);
            if (stacks[which] == null) {
                stacks[which] = Reflection.create(type);
            }
            if (!methods.containsKey(call[1])) {
                methods.put(call[1], Reflection.method(type, call[1], call.length - 2));
            }
            Method method = methods.get(call[1]);
            if (method == null) {
                return "is missing";
            }
            if (call.length == 3) {
                Reflection.call(method, stacks[which], item(call[2]));
                return "returned";
            }
            return "returned " + spell(Reflection.call(method, stacks[which]));
        } catch (Throwable thrown) {
            return "threw " + name(thrown.getClass());
        }
    }

    /** The course's exception goes by its simple name, wherever it is declared, and so do its subclasses. */
    private static String name(Class<?> thrown) {
        for (Class<?> kind = thrown; !kind.getName().startsWith("java."); kind = kind.getSuperclass()) {
            if (kind.getSimpleName().equals("EmptyStackException")) {
                return "EmptyStackException";
            }
        }
        return thrown.getName();
    }

    private String spell(Object value) {
        if (value == null || value instanceof Boolean || value instanceof Number) {
            return String.valueOf(value);
        }
        String known = spellings.get(value);
        return known != null ? known : value instanceof String ? "\"" + value + "\"" : "a " + value.getClass().getName();
    }

    /** The one object for a spelling: 7, "7", 7.5 or (7,0). */
    private Object item(String spelling) throws Throwable {
        if (spelling.equals("null") || items.containsKey(spelling)) {
            return items.get(spelling);
        }
        Object item;
        if (spelling.startsWith("\"")) {
            item = spelling.substring(1, spelling.length() - 1);
        } else if (spelling.startsWith("(")) {
            Constructor<?> square = maze.MazePosition.class.getDeclaredConstructors()[0];
            item = Reflection.construct(square, Integer.valueOf(spelling.substring(1, spelling.indexOf(','))), 0, ' ', false, false);
        } else {
            item = spelling.contains(".") ? (Object) Double.valueOf(spelling) : (Object) Integer.valueOf(spelling);
        }
        items.put(spelling, item);
        spellings.put(item, spelling);
        return item;
    }

    /** Pushes and then pops, and reports the bytes allocated, which no load on the machine changes. */
    private String measure(int count, Object item) throws Throwable {
        com.sun.management.ThreadMXBean meter = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        Object stack = Reflection.create(type);
        Method push = Reflection.method(type, "push", 1);
        Method pop = Reflection.method(type, "pop", 0);
        Object[][] arguments = {{item}, {}};
        long before = meter.getCurrentThreadAllocatedBytes();
        int calls = 0;
        try {
            // A stack that copies itself on each call has shown as much long before the end.
            while (calls < 2 * count && (calls % 1024 != 0 || meter.getCurrentThreadAllocatedBytes() - before < 1L << 31)) {
                Reflection.call(calls < count ? push : pop, stack, arguments[calls < count ? 0 : 1]);
                calls++;
            }
        } catch (Throwable thrown) {
            // A stack that runs dry a little early has lost items, which other checks charge for.
            if (calls < count + count / 2) {
                return "threw " + name(thrown.getClass());
            }
        }
        return "allocated " + (meter.getCurrentThreadAllocatedBytes() - before);
    }
}
