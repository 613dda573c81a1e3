package mazegrade;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Loads a submission's classes for one run, and for the next too if that run could not tell. */
final class CaseLoader extends ClassLoader {
    /** What has been looked for in each folder, by class name. A folder does not change once it is in use. */
    private static final Map<String, Map<String, ClassFile>> FOLDERS = new HashMap<>();
    /** The JDK's classes and ours. Every run asks for the same ones, and asking the parent is slow. */
    private static final Map<String, Class<?>> SHARED = new HashMap<>();

    private final String[] folders;
    private boolean hasPlainStatics = true;
    /** The classes whose static arrays are not yet in tables. */
    private final List<Class<?>> unexamined = new ArrayList<>();
    /** Each static array, and beside it what it held at first. */
    private final List<Object[]> tables = new ArrayList<>();

    private CaseLoader(String[] folders) {
        this.folders = folders;
    }

    /** A loader in which every class of the folders is as new. The last run's may be null. */
    static CaseLoader after(CaseLoader last, String[] folders) {
        return last != null && Arrays.equals(last.folders, folders) && last.isAsNew() ? last : new CaseLoader(folders);
    }

    /** A class remembers only through its static fields, and if those are plain, only by a change to an array. */
    private synchronized boolean isAsNew() {
        try {
            while (hasPlainStatics && !unexamined.isEmpty()) {
                examine(unexamined.remove(0));
            }
        } catch (ReflectiveOperationException | LinkageError unknown) {
            return false;
        }
        for (Object[] table : tables) {
            if (!Objects.deepEquals(table[1], table[0])) {
                return false;
            }
        }
        return hasPlainStatics;
    }

    private void examine(Class<?> type) throws ReflectiveOperationException {
        // This fails if a run broke off its initialisation, as a stack overflow can.
        Class.forName(type.getName(), true, this);
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) || field.getType().isPrimitive() || field.getType() == String.class) {
                continue;
            }
            Field unused = new CaseLoader(folders).loadClass(type.getName()).getDeclaredField(field.getName());
            Field.setAccessible(new Field[] {field, unused}, true);
            tables.add(new Object[] {field.get(null), unused.get(null)});
        }
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        ClassFile file = name.startsWith("java.") || name.startsWith("mazegrade.") ? null : find(folders, name);
        if (file == null) {
            return shared(name);
        }
        Class<?> type = findLoadedClass(name);
        if (type == null) {
            type = defineClass(name, file.code, 0, file.code.length);
            hasPlainStatics &= file.hasPlainStatics;
            unexamined.add(type);
        }
        return type;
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

    /** The class in the first folder that has it, or null. */
    private static ClassFile find(String[] folders, String name) throws ClassNotFoundException {
        synchronized (FOLDERS) {
            for (String folder : folders) {
                Map<String, ClassFile> classes = FOLDERS.get(folder);
                if (classes == null) {
                    classes = new HashMap<>();
                    FOLDERS.put(folder, classes);
                }
                if (!classes.containsKey(name)) {
                    classes.put(name, read(new File(folder, name.replace('.', '/') + ".class")));
                }
                if (classes.get(name) != null) {
                    return classes.get(name);
                }
            }
            return null;
        }
    }

    private static ClassFile read(File file) throws ClassNotFoundException {
        if (!file.isFile()) {
            return null;
        }
        try (InputStream in = new FileInputStream(file)) {
            return new ClassFile(in.readAllBytes());
        } catch (IOException e) {
            throw new ClassNotFoundException(file.getName(), e);
        }
    }
}
