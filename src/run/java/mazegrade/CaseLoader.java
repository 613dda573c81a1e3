package mazegrade;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Loads a submission's classes anew for one run, with their calls to System.exit pointed at the host. */
final class CaseLoader extends ClassLoader {
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    private static final int COUNT_OFFSET = 8;
    /** The size of a constant's body, by tag (JVM specification, 4.4). */
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final byte[] HOST = "mazegrade/Host".getBytes(StandardCharsets.UTF_8);
    private static final byte[] ABSENT = {};
    /** What has been read from each folder, by class name. A folder does not change once it is in use. */
    private static final Map<String, Map<String, byte[]>> FOLDERS = new HashMap<>();
    /** The JDK's classes and ours. Every run asks for the same ones, and asking the parent is slow. */
    private static final Map<String, Class<?>> SHARED = new HashMap<>();

    private final String[] folders;

    CaseLoader(String[] folders) {
        this.folders = folders;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] code = name.startsWith("java.") || name.startsWith("mazegrade.") ? ABSENT : find(folders, name);
        if (code == ABSENT) {
            return shared(name);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, code, 0, code.length);
    }

    private static Class<?> shared(String name) throws ClassNotFoundException {
        synchronized (SHARED) {
            Class<?> type = SHARED.get(name);
            if (type == null) {
                type = getSystemClassLoader().loadClass(name);
                SHARED.put(name, type);
            }
            return type;
        }
    }

    private static byte[] find(String[] folders, String name) throws ClassNotFoundException {
        synchronized (FOLDERS) {
            for (String folder : folders) {
                Map<String, byte[]> classes = FOLDERS.get(folder);
                if (classes == null) {
                    classes = new HashMap<>();
                    FOLDERS.put(folder, classes);
                }
                byte[] code = classes.get(name);
                if (code == null) {
                    code = read(new File(folder, name.replace('.', '/') + ".class"));
                    classes.put(name, code);
                }
                if (code != ABSENT) {
                    return code;
                }
            }
            return ABSENT;
        }
    }

    private static byte[] read(File file) throws ClassNotFoundException {
        if (!file.isFile()) {
            return ABSENT;
        }
        try (InputStream in = new FileInputStream(file)) {
            byte[] code = in.readAllBytes();
            return new String(code, StandardCharsets.ISO_8859_1).contains("exit") ? redirectExit(code) : code;
        } catch (IOException e) {
            throw new ClassNotFoundException(file.getName(), e);
        }
    }

    /** Adds Host to the constant pool, and makes it the owner of the reference to System.exit. */
    private static byte[] redirectExit(byte[] original) {
        ByteBuffer code = ByteBuffer.wrap(original);
        int count = code.getChar(COUNT_OFFSET);
        int[] bodies = new int[count];
        int end = COUNT_OFFSET + 2;
        for (int i = 1; i < count; i++) {
            int tag = original[end];
            bodies[i] = end + 1;
            end += 1 + SIZES[tag] + (tag == UTF8 ? code.getChar(end + 1) : 0);
            i += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        for (int body : bodies) {
            if (body > 0 && original[body - 1] == METHOD
                    && name(code, bodies, body).equals("java/lang/System")
                    && name(code, bodies, body + 2).equals("exit")) {
                code.putChar(body, (char) (count + 1)).putChar(COUNT_OFFSET, (char) (count + 2));
                return ByteBuffer.allocate(original.length + HOST.length + 6)
                        .put(original, 0, end)
                        .put((byte) UTF8).putChar((char) HOST.length).put(HOST)
                        .put((byte) CLASS).putChar((char) count)
                        .put(Arrays.copyOfRange(original, end, original.length))
                        .array();
            }
        }
        return original;
    }

    /** The name in the Class or NameAndType constant whose index is stored at an offset. */
    private static String name(ByteBuffer code, int[] bodies, int offset) {
        int text = bodies[code.getChar(bodies[code.getChar(offset)])];
        return new String(code.array(), text + 2, code.getChar(text), StandardCharsets.UTF_8);
    }
}
