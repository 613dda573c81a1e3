package mazegrade;

import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * A compiled class, changed so that System.exit ends the run and not the shared JVM. The layout of a class file is in
 * chapter 4 of the JVM specification.
 */
final class ClassFile {
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    /** Where the number of constants is stored. */
    private static final int COUNT_OFFSET = 8;
    /** The size of a constant's body, by tag. */
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final byte[] HOST = "mazegrade/Host".getBytes(StandardCharsets.UTF_8);
    /** The bytes that the two added constants take, beside the host's name: a tag and a number each. */
    private static final int ADDED_BYTES = 6;

    /** The class, with its calls to System.exit pointed at the host. */
    final byte[] code;
    /** Whether a run could leave a trace in the class: it has a static variable, or a static initializer. */
    final boolean hasState;
    private final byte[] bytes;
    /** Where the body of each constant begins. */
    private final int[] bodies;
    private final int poolEnd;

    ClassFile(byte[] original) {
        bytes = original;
        bodies = new int[number(COUNT_OFFSET)];
        int end = COUNT_OFFSET + 2;
        for (int i = 1; i < bodies.length; i++) {
            int tag = bytes[end];
            bodies[i] = end + 1;
            end = bodies[i] + SIZES[tag];
            if (tag == UTF8) {
                end += number(bodies[i]);
            }
            // These constants take two indexes each.
            if (tag == LONG || tag == DOUBLE) {
                i++;
            }
        }
        poolEnd = end;
        code = withExitRedirected();
        hasState = hasStaticState();
    }

    private boolean hasStaticState() {
        // After the pool come the class's flags, its name, its superclass and its interfaces.
        ByteBuffer members = ByteBuffer.wrap(bytes).position(poolEnd + 3 * Character.BYTES);
        skip(members, members.getChar() * Character.BYTES);
        for (int fields = members.getChar(); fields > 0; fields--) {
            int flags = number(members.position());
            // A static final field is a constant, unless an initializer sets it.
            if (Modifier.isStatic(flags) && !Modifier.isFinal(flags)) {
                return true;
            }
            skipMember(members);
        }
        for (int methods = members.getChar(); methods > 0; methods--) {
            if (text(members.position() + Character.BYTES).equals("<clinit>")) {
                return true;
            }
            skipMember(members);
        }
        return false;
    }

    /** Passes a field or a method: its flags, its name, its type and its attributes. */
    private static void skipMember(ByteBuffer members) {
        skip(members, 3 * Character.BYTES);
        for (int attributes = members.getChar(); attributes > 0; attributes--) {
            skip(members, Character.BYTES);
            skip(members, members.getInt());
        }
    }

    private static void skip(ByteBuffer members, int length) {
        members.position(members.position() + length);
    }

    /** Adds Host to the constant pool, and makes it the owner of the reference to System.exit. */
    private byte[] withExitRedirected() {
        int count = bodies.length;
        for (int body : bodies) {
            if (body > 0 && isSystemExit(body)) {
                return ByteBuffer.allocate(bytes.length + HOST.length + ADDED_BYTES)
                        .put(bytes, 0, poolEnd)
                        .put((byte) UTF8).putChar((char) HOST.length).put(HOST)
                        .put((byte) CLASS).putChar((char) count)
                        .put(Arrays.copyOfRange(bytes, poolEnd, bytes.length))
                        .putChar(body, (char) (count + 1))
                        .putChar(COUNT_OFFSET, (char) (count + 2))
                        .array();
            }
        }
        return bytes;
    }

    /** Whether the constant whose body is at an offset refers to System.exit. */
    private boolean isSystemExit(int body) {
        return bytes[body - 1] == METHOD && name(body + 2).equals("exit") && name(body).equals("java/lang/System");
    }

    /** The unsigned number in the two bytes at an offset. */
    private int number(int offset) {
        return (bytes[offset] & 0xff) << 8 | bytes[offset + 1] & 0xff;
    }

    /** The text whose index is stored at an offset. */
    private String text(int offset) {
        int body = bodies[number(offset)];
        return new String(bytes, body + 2, number(body), StandardCharsets.ISO_8859_1);
    }

    /** The name in the Class or NameAndType constant whose index is stored at an offset. */
    private String name(int offset) {
        return text(bodies[number(offset)]);
    }
}
