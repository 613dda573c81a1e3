package mazegrade;

import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reports each call of a student's methods, in a copy of their code that calls it first thing in each. */
public final class Watch {
    /** If set, it is given each object that is called once it is built, and nothing is reported. */
    static volatile Consumer<Object> listener;
    private static final ThreadLocal<Boolean> BUSY = ThreadLocal.withInitial(() -> false);

    private Watch() {}

    /**
     * Prints the class of the receiver, the method, the depth of the call, the caller's class, the
     * outermost method of the student's, and what the method returns if it is toString.
     */
    public static void enter(Object receiver, String method) {
        if (BUSY.get()) {
            return;
        }
        List<StackFrame> frames = StackWalker.getInstance().walk(all -> all.skip(1).collect(Collectors.toList()));
        String type = receiver == null ? frames.get(0).getClassName() : receiver.getClass().getName();
        if (listener != null) {
            if (receiver != null && !isBeingBuilt(type, frames)) {
                listener.accept(receiver);
            }
            return;
        }
        String caller = frames.size() > 1 ? frames.get(1).getClassName() : "-";
        String text = method.equals(Reflection.name("toString")) && receiver != null ? text(receiver) : "";
        System.err.println("\n@watch " + type + " " + method + " " + frames.size() + " " + caller + " "
                + outermost(frames) + " " + text);
    }

    private static boolean isBeingBuilt(String type, List<StackFrame> frames) {
        for (StackFrame frame : frames) {
            if (frame.getClassName().equals(type) && frame.getMethodName().equals("<init>")) {
                return true;
            }
        }
        return false;
    }

    private static String outermost(List<StackFrame> frames) {
        String method = "-";
        for (StackFrame frame : frames) {
            String owner = frame.getClassName();
            if (!owner.startsWith("java.") && !owner.startsWith("jdk.") && !owner.startsWith("mazegrade.")) {
                method = frame.getMethodName();
            }
        }
        return method;
    }

    private static String text(Object receiver) {
        BUSY.set(true);
        try {
            return String.valueOf(Reflection.call(Reflection.method(receiver.getClass(), Reflection.name("toString"), 0), receiver))
                    .replace('\r', '\n').replace('\n', '\u001e');
        } catch (Throwable thrown) {
            return "";
        } finally {
            BUSY.set(false);
        }
    }
}
