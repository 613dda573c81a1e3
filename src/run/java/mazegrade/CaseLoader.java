package mazegrade;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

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
    private static final Map<File, byte[]> PATCHED = new ConcurrentHashMap<>();

    private final String[] folders;

    CaseLoader(String[] folders) {
        this.folders = folders;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        byte[] code = name.startsWith("java.") || name.startsWith("mazegrade.") ? null : read(name);
        return code == null ? super.loadClass(name, resolve) : defineClass(name, code, 0, code.length);
    }

    private byte[] read(String name) throws ClassNotFoundException {
        for (String folder : folders) {
            File file = new File(folder, name.replace('.', '/') + ".class");
            if (!PATCHED.containsKey(file) && file.isFile()) {
                try (InputStream in = new FileInputStream(file)) {
                    PATCHED.put(file, redirectExit(in.readAllBytes()));
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
            if (PATCHED.containsKey(file)) {
                return PATCHED.get(file);
            }
        }
        return null;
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
