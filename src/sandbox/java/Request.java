package mazegrade;

import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;

/** A main method that mazegrade wants called, as it comes from the socket. */
final class Request {
    final ClassLoader loader;
    private final String mainClass;
    private final String[] arguments;
    private final String[] properties;

    Request(DataInputStream in) throws IOException {
        loader = CaseLoader.forRun(readTexts(in));
        mainClass = readTexts(in)[0];
        arguments = readTexts(in);
        properties = readTexts(in);
        // A sealed file is three fields: its folder, its path there, and its content.
        for (int fields = in.readInt(); fields > 0; fields -= 3) {
            CaseLoader.seal(readText(in), readText(in), readField(in));
        }
    }

    void setProperties() {
        for (String setting : properties) {
            int sign = setting.indexOf('=');
            System.setProperty(setting.substring(0, sign), setting.substring(sign + 1));
        }
    }

    /** Calls the method, and throws what it throws. */
    void callMain() throws Throwable {
        Thread.currentThread().setContextClassLoader(loader);
        Method main = Class.forName(mainClass, true, loader).getMethod("main", String[].class);
        main.setAccessible(true);
        try {
            main.invoke(null, (Object) arguments);
        } catch (InvocationTargetException failure) {
            throw failure.getCause();
        }
    }

    private static String[] readTexts(DataInputStream in) throws IOException {
        String[] texts = new String[in.readInt()];
        for (int i = 0; i < texts.length; i++) {
            texts[i] = readText(in);
        }
        return texts;
    }

    private static String readText(DataInputStream in) throws IOException {
        return new String(readField(in), StandardCharsets.UTF_8);
    }

    private static byte[] readField(DataInputStream in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }
}
