package mazegrade;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Loads a submission's classes, so that each run finds them with no static state left from the run before. */
final class CaseLoader extends ClassLoader {
    /** What has been looked for in each folder, by class name. A folder does not change once it is in use. */
    private static final Map<String, Map<String, ClassFile>> FOLDERS = new HashMap<>();
    /** The JDK's classes and ours. Every run asks for the same ones, and asking the parent is slow. */
    private static final Map<String, Class<?>> SHARED = new HashMap<>();
    /** The sealed files, by folder and then by path. */
    private static final Map<String, Map<String, byte[]>> SEALED = new HashMap<>();
    /** The loader of the last run. */
    private static CaseLoader last;

    final String[] folders;
    /** Whether any class that it has loaded could hold something of a run. */
    private volatile boolean hasState;

    CaseLoader(String[] folders) {
        this.folders = folders;
    }

    /**
     * A loader that is as good as new. Loading and compiling take longer than most runs, so the last run's classes
     * serve again if they have nowhere to keep anything.
     */
    static CaseLoader forRun(String[] folders) {
        if (last == null || last.hasState || !Arrays.equals(last.folders, folders)) {
            last = new CaseLoader(folders);
        }
        last.clearAssertionStatus();
        return last;
    }

    /** Adds a sealed file to a folder. Students may not read such a file, so it is kept only in memory. */
    static void seal(String folder, String path, byte[] bytes) {
        if (!SEALED.containsKey(folder)) {
            SEALED.put(folder, new HashMap<>());
        }
        SEALED.get(folder).put(path, bytes);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        boolean isShared = name.startsWith("java.") || name.startsWith("mazegrade.");
        ClassFile file = isShared ? null : find(folders, name);
        if (file == null) {
            return shared(name);
        }
        Class<?> type = findLoadedClass(name);
        if (type == null) {
            hasState |= file.hasState;
            type = defineClass(name, file.code, 0, file.code.length);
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
                    classes.put(name, read(folder, name.replace('.', '/').concat(".class")));
                }
                if (classes.get(name) != null) {
                    return classes.get(name);
                }
            }
            return null;
        }
    }

    private static ClassFile read(String folder, String path) throws ClassNotFoundException {
        byte[] sealed = sealed(folder, path);
        if (sealed != null) {
            return new ClassFile(sealed);
        }
        File file = new File(folder, path);
        if (!file.isFile()) {
            return null;
        }
        try (InputStream in = new FileInputStream(file)) {
            return new ClassFile(in.readAllBytes());
        } catch (IOException failure) {
            throw new ClassNotFoundException(file.getName(), failure);
        }
    }

    private static byte[] sealed(String folder, String path) {
        return SEALED.containsKey(folder) ? SEALED.get(folder).get(path) : null;
    }

    @Override
    protected URL findResource(String path) {
        Enumeration<URL> all = findResources(path);
        return all.hasMoreElements() ? all.nextElement() : null;
    }

    /** A sealed jar's resources can be read, since its own classes may need them. Its classes cannot. */
    @Override
    protected Enumeration<URL> findResources(String path) {
        List<URL> found = new ArrayList<>();
        for (String folder : folders) {
            byte[] sealed = path.endsWith(".class") ? null : sealed(folder, path);
            try {
                if (sealed != null) {
                    found.add(SealedResource.url(path, sealed));
                } else if (new File(folder, path).isFile()) {
                    found.add(new File(folder, path).toURI().toURL());
                }
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return Collections.enumeration(found);
    }
}
