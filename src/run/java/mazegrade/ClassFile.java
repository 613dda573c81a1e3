package mazegrade;

import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The little that the host needs of a compiled class. The layout is in chapter 4 of the JVM specification. */
final class ClassFile {
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    private static final int COUNT_OFFSET = 8;
    /** The size of a constant's body, by tag. */
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final byte[] HOST = "mazegrade/Host".getBytes(StandardCharsets.UTF_8);

    private static final int BIPUSH = 16;
    private static final int SIPUSH = 17;
    private static final int LDC = 18;
    private static final int LDC_W = 19;
    private static final int LDC2_W = 20;
    private static final int IASTORE = 79;
    private static final int SASTORE = 86;
    private static final int DUP = 89;
    private static final int RETURN = 177;
    private static final int PUTSTATIC = 179;
    private static final int NEWARRAY = 188;
    private static final int ANEWARRAY = 189;

    /** The class, with its calls to System.exit pointed at the host. */
    final byte[] code;
    /** Whether its static fields are all final, and set only to literals and to small arrays of them. */
    final boolean hasPlainStatics;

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
            end += 1 + SIZES[tag] + (tag == UTF8 ? number(end + 1) : 0);
            i += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        poolEnd = end;
        hasPlainStatics = areStaticsPlain();
        code = withExitRedirected();
    }

    /** Adds Host to the constant pool, and makes it the owner of the reference to System.exit. */
    private byte[] withExitRedirected() {
        int count = bodies.length;
        for (int body : bodies) {
            if (body > 0 && bytes[body - 1] == METHOD
                    && name(body + 2).equals("exit") && name(body).equals("java/lang/System")) {
                return ByteBuffer.allocate(bytes.length + HOST.length + 6)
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

    private boolean areStaticsPlain() {
        int interfaces = poolEnd + 6;
        int fields = interfaces + 2 + 2 * number(interfaces);
        int member = fields + 2;
        for (int left = number(fields); left > 0; left--) {
            if (Modifier.isStatic(number(member)) && !Modifier.isFinal(number(member))) {
                return false;
            }
            member = after(member);
        }
        int methods = member;
        member = methods + 2;
        for (int left = number(methods); left > 0; left--) {
            if (text(member + 2).equals("<clinit>")) {
                return text(member + 8).equals("Code") && storesOnlyLiterals(member + 22);
            }
            member = after(member);
        }
        return true;
    }

    /** Whether the instructions from an offset only store literals, in the class's own fields, and return. */
    private boolean storesOnlyLiterals(int start) {
        boolean followsSmallNumber = false;
        int at = start;
        while ((bytes[at] & 0xff) != RETURN) {
            int opcode = bytes[at] & 0xff;
            if (opcode < BIPUSH || opcode == DUP || opcode >= IASTORE && opcode <= SASTORE) {
                at += 1;
            } else if (opcode == BIPUSH || opcode == LDC || opcode == NEWARRAY && followsSmallNumber) {
                at += 2;
            } else if (opcode == SIPUSH || opcode == LDC_W || opcode == LDC2_W
                    || opcode == PUTSTATIC && name(bodies[number(at + 1)]).equals(name(poolEnd + 2))
                    || opcode == ANEWARRAY && followsSmallNumber) {
                at += 3;
            } else {
                return false;
            }
            followsSmallNumber = opcode <= BIPUSH;
        }
        return true;
    }

    /** Where the field or method that begins at an offset ends. */
    private int after(int member) {
        int end = member + 8;
        for (int attributes = number(member + 6); attributes > 0; attributes--) {
            end += 6 + (number(end + 2) << 16 | number(end + 4));
        }
        return end;
    }

    /** The two bytes at an offset. */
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
