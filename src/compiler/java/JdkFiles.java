import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;

/**
 * Remembers the JDK's classes, which javac would list and read again for each compilation. It remembers nothing else.
 */
final class JdkFiles extends ForwardingJavaFileManager<JavaFileManager> {
    private final Map<String, List<JavaFileObject>> listings = new HashMap<>();

    JdkFiles(JavaFileManager files) {
        super(files);
    }

    @Override
    public Iterable<JavaFileObject> list(
            Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse) throws IOException {
        if (recurse || !location.getName().startsWith(StandardLocation.SYSTEM_MODULES.getName())) {
            return super.list(location, packageName, kinds, recurse);
        }
        String key = location.getName() + " " + packageName + " " + kinds;
        List<JavaFileObject> listing = listings.get(key);
        if (listing == null) {
            listing = new ArrayList<>();
            for (JavaFileObject file : super.list(location, packageName, kinds, false)) {
                listing.add(new Remembered(file, super.inferBinaryName(location, file)));
            }
            if (!listing.isEmpty()) {
                listings.put(key, listing);
            }
        }
        return listing;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof Remembered remembered ? remembered.binaryName : super.inferBinaryName(location, file);
    }

    /** One of the JDK's class files. */
    private static final class Remembered extends ForwardingJavaFileObject<JavaFileObject> {
        private final String binaryName;
        private final Kind kind;
        /** It is null until javac first reads the file. */
        private byte[] content;

        Remembered(JavaFileObject file, String binaryName) {
            super(file);
            this.binaryName = binaryName;
            kind = file.getKind();
        }

        @Override
        public Kind getKind() {
            return kind;
        }

        @Override
        public InputStream openInputStream() throws IOException {
            if (content == null) {
                try (InputStream in = super.openInputStream()) {
                    content = in.readAllBytes();
                }
            }
            return new ByteArrayInputStream(content);
        }
    }
}
