package mazegrade;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Makes the calls in a file on one class, and prints a line for each: its result, what it printed, and its steps.
 * A call is its object, its name and its arguments, with tabs between. An empty line begins a sequence.
 */
public final class CallsDriver {
    private static final int MOST_ITEMS = 2000;
    private static final int LONGEST = 300;
    private static final String ACCIDENTS = "NullPointer|(Array|String)IndexOutOfBounds|ClassCast|Arithmetic|NegativeArraySize|StackOverflow";

    private final Class<?> type;
    private final List<String> anyOrder;
    private final Object[] objects = new Object[2];
    private final Map<String, List<Executable>> members = new HashMap<>();
    private boolean hadAccident;

    private CallsDriver(Class<?> type, List<String> anyOrder) {
        this.type = type;
        this.anyOrder = anyOrder;
        List<Executable> all = new ArrayList<>(Arrays.asList(type.getDeclaredConstructors()));
        all.addAll(Arrays.asList(type.getDeclaredMethods()));
        all.addAll(Arrays.asList(type.getMethods()));
        all.sort(Comparator.comparing(Executable::isSynthetic).thenComparing(Executable::getModifiers, Comparator.comparing(it -> -(it & 1)))
                .thenComparing(Executable::toString));
        for (Executable member : all) {
            members.computeIfAbsent(member instanceof Method ? member.getName() : "new", name -> new ArrayList<>()).add(member);
        }
    }

    /** Takes the file, the class, whether it is the model, and the methods whose results may be in any order. */
    public static void main(String[] args) throws IOException, ClassNotFoundException {
        Class<?> type = Class.forName(args[1], false, Thread.currentThread().getContextClassLoader());
        CallsDriver driver = new CallsDriver(type, Arrays.asList(args).subList(3, args.length));
        PrintStream report = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed));
        List<String> made = new ArrayList<>();
        for (String call : Files.readAllLines(Paths.get(args[0]))) {
            if (call.isEmpty()) {
                made.clear();
                Arrays.fill(driver.objects, null);
                continue;
            }
            printed.reset();
            long steps = Steps.taken();
            String result = driver.make(call);
            // A call on which the model crashes is left out, so what it may have spoilt is built again.
            if (driver.hadAccident && Boolean.parseBoolean(args[2])) {
                made.forEach(driver::make);
                result = "?";
            } else {
                made.add(call);
            }
            report.println(plain(result) + "\t" + plain(printed.toString()) + "\t" + (Steps.taken() - steps));
            report.flush();
        }
    }

    private static String plain(String text) {
        StringBuilder line = new StringBuilder();
        for (char c : text.trim().toCharArray()) {
            if (c > ' ' || line.charAt(line.length() - 1) != ' ') {
                line.append(c > ' ' ? c : ' ');
            }
        }
        return line.length() > LONGEST ? line.substring(0, LONGEST) + "... #" + line.toString().hashCode() : line.toString();
    }

    private String make(String call) {
        String[] words = call.split("\t", -1);
        int place = Integer.parseInt(words[0]);
        hadAccident = false;
        for (Executable member : members.getOrDefault(words[1], List.of())) {
            Object[] arguments = arguments(member, words);
            if (arguments == null) {
                continue;
            }
            try {
                member.setAccessible(true);
                if (member instanceof Constructor<?>) {
                    objects[place] = ((Constructor<?>) member).newInstance(arguments);
                    return "";
                }
                Method method = (Method) member;
                Object result = method.invoke(objects[place], arguments);
                return method.getReturnType() == void.class ? "" : spell(result, anyOrder.contains(words[1]), 0);
            } catch (InvocationTargetException e) {
                return thrown(e.getCause());
            } catch (ReflectiveOperationException | RuntimeException | LinkageError | StackOverflowError e) {
                return thrown(e);
            }
        }
        return "!";
    }

    /** The exception's class, and then those that it extends. */
    private String thrown(Throwable thrown) {
        StackTraceElement[] frames = thrown.getStackTrace();
        hadAccident = thrown.getClass().getName().matches("java\\.lang\\.(" + ACCIDENTS + ").*")
                || frames.length == 0 || frames[0].getClassName().matches("(java|jdk|mazegrade)\\..*");
        StringBuilder text = new StringBuilder("throws");
        for (Class<?> kind = thrown.getClass(); kind != Object.class; kind = kind.getSuperclass()) {
            text.append(' ').append(kind.getSimpleName());
        }
        return text.toString();
    }

    /** Null if the member cannot take them. */
    private Object[] arguments(Executable member, String[] words) {
        Class<?>[] types = member.getParameterTypes();
        if (types.length != words.length - 2) {
            return null;
        }
        Object[] values = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            values[i] = value(words[i + 2], types[i]);
            boolean fits = types[i].isPrimitive() ? types[i].getName().charAt(0) == words[i + 2].charAt(0)
                    : values[i] == null || types[i].isInstance(values[i]);
            if (!fits) {
                return null;
            }
        }
        return values;
    }

    /** A word is a letter for its type, and then its value. */
    private Object value(String word, Class<?> wanted) {
        String text = word.substring(1);
        switch (word.charAt(0)) {
            case 'i': case 'K': return Integer.valueOf(text);
            case 'l': return Long.valueOf(text);
            case 'd': return Double.valueOf(text);
            case 'b': return Boolean.valueOf(text);
            case 'c': return text.charAt(0);
            case 'S': return new String(text);
            case 'O': return objects[Integer.parseInt(text)];
            case 'C': return text.equals("up") ? Comparator.<Integer>naturalOrder() : Collections.reverseOrder();
            default: break;
        }
        List<Object> items = new ArrayList<>();
        for (String item : text.isEmpty() ? new String[0] : text.split(",")) {
            items.add(value(item, Object.class));
        }
        if (!wanted.isArray()) {
            return items;
        }
        Object array = Array.newInstance(wanted.getComponentType(), items.size());
        try {
            for (int i = 0; i < items.size(); i++) {
                Array.set(array, i, items.get(i));
            }
        } catch (IllegalArgumentException e) {
            return items;
        }
        return array;
    }

    private String spell(Object value, boolean isUnordered, int depth) {
        List<String> items = new ArrayList<>();
        if (value instanceof String) {
            return "\"" + value + "\"";
        } else if (value instanceof Double || value instanceof Float) {
            return String.valueOf((float) ((Number) value).doubleValue() + 0f);
        } else if (value == null || value instanceof Number || value instanceof Boolean || value instanceof Character || value instanceof Enum<?>) {
            return String.valueOf(value);
        } else if (depth > 3) {
            return "...";
        } else if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                items.add(spell(Array.get(value, i), false, depth + 1));
            }
        } else if (value instanceof Map<?, ?>) {
            ((Map<?, ?>) value).forEach((key, item) -> items.add(spell(key, false, depth + 1) + "=" + spell(item, false, depth + 1)));
        } else if (value instanceof Iterable<?> || value instanceof Iterator<?>) {
            Iterator<?> rest = value instanceof Iterator<?> ? (Iterator<?>) value : ((Iterable<?>) value).iterator();
            while (items.size() < MOST_ITEMS && rest.hasNext()) {
                items.add(spell(rest.next(), false, depth + 1));
            }
        } else {
            return type.isInstance(value) ? "a " + type.getSimpleName() : "an object";
        }
        // Java promises no order for these.
        if (isUnordered || value instanceof java.util.Set<?> || value instanceof Map<?, ?>) {
            Collections.sort(items);
        }
        return items.toString();
    }
}
