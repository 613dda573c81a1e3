import java.io.File;
import java.io.IOException;
// The classes of java.lang are named too, so that a class of yours with such a name is not taken for one.
import java.lang.CharSequence;
import java.lang.Class;
import java.lang.ClassLoader;
import java.lang.ClassNotFoundException;
import java.lang.Double;
import java.lang.Error;
import java.lang.Integer;
import java.lang.InterruptedException;
import java.lang.LinkageError;
import java.lang.Math;
import java.lang.Override;
import java.lang.Process;
import java.lang.ProcessBuilder;
import java.lang.RuntimeException;
import java.lang.String;
import java.lang.System;
import java.lang.reflect.Executable;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Checks your work: run "java Check.java", or "java Check.java FOLDER". It compiles your sources, replays the runs
 * in check.dat, and shows the first difference. It gives no points, and changes none of your files.
 */
public final class Check {
    // This is one file of Java 11, so that any student's JDK can run it without compiling it first.

    private static final int TIME_LIMIT_SECONDS = 20;
    private static final int POLL_MILLIS = 100;
    private static final int MAX_OUTPUT_BYTES = 8 << 20;
    private static final int SHOWN_LINES = 30;
    private static final int SHOWN_ERROR_LINES = 8;
    private static final int SHOWN_COLUMNS = 200;
    private static final int ENTER_PRESSES = 100;

    private static final String JAVA_FILE = ".*\\.java";
    private static final Pattern PACKAGE = Pattern.compile("(?m)^[ \\t]*package\\s+([\\w.]+)\\s*;");
    private static final String JAR_FILE = ".*\\.jar";
    private static final List<String> JVM_OPTIONS = List.of("-Xss64m", "-Xmx256m", "-XX:TieredStopAtLevel=1",
            "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Djava.awt.headless=true",
            "-Duser.language=en", "-Duser.country=US", "-Duser.language.format=en", "-Duser.country.format=US");
    /** Our driver that types a case at your program. Its third argument is your class. */
    private static final String KEYBOARD = "mazegrade.Keyboard";
    /** That driver prints this where it types a line. */
    private static final String TYPED = "\u001e";

    /** The temporary folder in which check.dat is unpacked, and everything is compiled and run. */
    private final Path scratch;
    /** What the course asks for, each as a subject and its details. */
    private final List<String[]> asked = new ArrayList<>();
    private final List<Path> classpath = new ArrayList<>();
    /** The names of your classes. */
    private final List<String> classes = new ArrayList<>();
    /** The names of your classes that have a main method. */
    private final List<String> mains = new ArrayList<>();

    private Check(Path scratch) {
        this.scratch = scratch;
    }

    /** Exits with 0 if nothing differs, and otherwise with 1. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Path thisFile = Path.of(System.getProperty("jdk.launcher.sourcefile", "Check.java")).toAbsolutePath();
        Path work = Path.of(args.length > 0 ? args[0] : ".").toAbsolutePath().normalize();
        Path scratch = Files.createTempDirectory("check");
        Check check = new Check(scratch);
        String difference;
        try {
            difference = check.check(thisFile.resolveSibling("check.dat"), work);
        } finally {
            try (Stream<Path> all = Files.walk(scratch)) {
                all.sorted(Collections.reverseOrder()).forEach(path -> path.toFile().delete());
            }
        }
        if (difference != null) {
            System.out.println(difference);
            System.exit(1);
        }
        System.out.println("No difference was found. These count toward your grade too, and were not checked:");
        check.asked("unchecked").forEach(part -> System.out.println("  - " + part[1]));
        System.exit(0);
    }

    /** Returns the first thing that is wrong with the sources in the folder work, or null if nothing is. */
    private String check(Path archive, Path work) throws IOException, InterruptedException {
        if (!Files.isDirectory(work)) {
            return work + " is not a folder.";
        }
        if (!Files.isRegularFile(archive)) {
            return "Put check.dat, from the kit, beside Check.java.";
        }
        if (ToolProvider.getSystemJavaCompiler() == null) {
            return "This Java has no compiler. Install a JDK.";
        }
        unpack(archive);
        Files.readAllLines(scratch.resolve("asked")).forEach(line -> asked.add(line.split("\t")));
        String problem = build(work);
        if (problem == null) {
            problem = findMissing(work);
        }
        if (problem != null) {
            return problem;
        }
        for (Path settings : find(scratch.resolve("runs"), "run")) {
            String difference = replay(new Run(settings.getParent(), Files.readAllLines(settings)));
            if (difference != null) {
                return difference;
            }
        }
        return null;
    }

    private void unpack(Path archive) throws IOException {
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                Path file = scratch.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip.getInputStream(entry), file);
            }
        }
    }

    private List<String[]> asked(String subject) {
        return asked.stream().filter(fields -> fields[0].equals(subject)).collect(Collectors.toList());
    }

    /** Compiles your sources, and then the course's drivers and tests. Returns what went wrong, or null. */
    private String build(Path work) throws IOException {
        Map<String, Path> own = sourcesIn(work);
        if (own.isEmpty()) {
            return "There is no Java source of yours in " + work + ".";
        }
        for (Path file : find(scratch.resolve("starter"), JAVA_FILE)) {
            own.putIfAbsent(classOf(file), file);
        }
        List<Path> provided = find(scratch.resolve("provided"), JAVA_FILE);
        provided.forEach(file -> own.remove(file.getFileName().toString().replace(".java", "")));
        List<Path> tests = find(scratch.resolve("tests"), JAVA_FILE);
        List<Path> sources = asked("only-what-is-used").isEmpty() ? new ArrayList<>(own.values()) : used(own, provided, tests);
        sources.addAll(provided);
        classpath.addAll(find(scratch, JAR_FILE));
        classpath.addAll(resourceFolders(work));
        classpath.addAll(resourceFolders(scratch));
        if (!compile(sources, "own")) {
            return "Your sources do not compile.";
        }
        listClasses(scratch.resolve("own"));
        if (!compile(find(scratch.resolve("drivers"), JAVA_FILE), "ours") || !compile(tests, "theirs")) {
            return "The course's tests do not compile against your classes. "
                    + "Look for a class or a member that is not as it was asked for.";
        }
        sources.addAll(find(scratch.resolve("starter"), JAVA_FILE));
        for (Path source : sources) {
            if (!classpath.contains(rootOf(source))) {
                classpath.add(rootOf(source));
            }
        }
        return null;
    }

    /** The folder above those of a source's package. An IDE puts the files that are there on the class path. */
    private static Path rootOf(Path source) throws IOException {
        Matcher declared = PACKAGE.matcher(readSource(source));
        Path root = source.getParent();
        if (declared.find() && root.endsWith(declared.group(1).replace('.', '/'))) {
            return root.resolve(declared.group(1).replaceAll("[^.]+\\.?", "../")).normalize();
        }
        return root;
    }

    /** The folders under a folder that Maven or Gradle would put on the class path. */
    private static List<Path> resourceFolders(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(path -> path.endsWith("src/main/resources")).collect(Collectors.toList());
        }
    }

    /** Your sources, by their classes. Of two with one class, it is the one nearer the top, or in the later folder. */
    private Map<String, Path> sourcesIn(Path work) throws IOException {
        boolean hasJunit = !find(scratch.resolve("tests"), JAR_FILE).isEmpty();
        Path root = find(work.resolve("src"), JAVA_FILE).isEmpty() ? work : work.resolve("src");
        List<Path> files = new ArrayList<>(find(root, "[^.].*\\.java"));
        files.sort(Comparator.comparing(Path::getNameCount)
                .thenComparing(Path::getParent, Comparator.reverseOrder())
                .thenComparing(file -> file.toString().length()));
        Map<String, Path> sources = new LinkedHashMap<>();
        for (Path file : files) {
            String path = root.relativize(file).toString().replace(File.separatorChar, '/');
            String code = readSource(file);
            boolean isLeftOut = path.matches("(.*/)?(cases/|__MACOSX/|\\.|module-info).*") || code.contains("check.dat");
            if (!isLeftOut && (hasJunit || !isJunitTest(code))) {
                sources.putIfAbsent(classOf(file), file);
            }
        }
        return sources;
    }

    /** The name of a source's public class, whatever the file is called. */
    private static String classOf(Path file) throws IOException {
        Matcher declared = Pattern.compile("(?m)^public (\\w+ )*?(class|interface|enum|record) (\\w+)")
                .matcher(readSource(file));
        return declared.find() ? declared.group(3) : file.getFileName().toString().replace(".java", "");
    }

    /** Those of your sources that the course names, and those that they use. Others need not compile. */
    private List<Path> used(Map<String, Path> own, List<Path> provided, List<Path> tests) throws IOException {
        TreeSet<String> names = new TreeSet<>();
        asked("named").forEach(fields -> names.add(fields[1]));
        for (Path file : Stream.concat(provided.stream(), tests.stream()).collect(Collectors.toList())) {
            names.addAll(wordsIn(file));
        }
        tests.forEach(test -> names.remove(test.getFileName().toString().replace(".java", "")));
        List<Path> used = new ArrayList<>();
        for (int before = -1; before < used.size();) {
            before = used.size();
            for (Map.Entry<String, Path> source : own.entrySet()) {
                Matcher declared = Pattern.compile("(?m)^(?:\\w+ )*(?:class|interface|enum|record) (\\w+)")
                        .matcher(readSource(source.getValue()));
                boolean isNamed = names.contains(source.getKey()) || declared.results()
                        .anyMatch(found -> names.contains(found.group(1)) && !own.containsKey(found.group(1)));
                if (isNamed && !used.contains(source.getValue())) {
                    used.add(source.getValue());
                    names.addAll(wordsIn(source.getValue()));
                }
            }
        }
        return used;
    }

    /** The words of a source, apart from those in its comments and its strings. */
    private static List<String> wordsIn(Path source) throws IOException {
        Matcher token = Pattern.compile("//.*|(?s:/\\*.*?\\*/)|\"(?:\\\\.|[^\"\\\\\\n]++)*+\"|'\"'|\\w+")
                .matcher(readSource(source));
        return token.results().map(MatchResult::group).collect(Collectors.toList());
    }

    private static boolean isJunitTest(String code) {
        return code.matches("(?s).*(import (static )?(org\\.)?junit\\..*@Test|@org\\.junit\\.).*");
    }

    /** Compiles files into a folder, which goes at the head of the class path. javac prints its own errors. */
    private boolean compile(List<Path> files, String folder) throws IOException {
        Path out = Files.createDirectories(scratch.resolve(folder));
        classpath.add(0, out);
        Map<Path, String> texts = new LinkedHashMap<>();
        for (Path file : files) {
            texts.put(file, readSource(file));
        }
        if (!asked("no-packages").isEmpty()) {
            removeOwnPackages(texts);
        }
        List<JavaFileObject> sources = new ArrayList<>();
        texts.forEach((file, code) -> sources.add(new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoresErrors) {
                return code;
            }

            @Override
            public boolean isNameCompatible(String className, Kind kind) {
                return !className.endsWith("-info");
            }
        }));
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        List<String> options = List.of(
                "-g", "-proc:none", "-nowarn", "-Xmaxerrs", "5", "-cp", joinedClasspath(), "-d", out.toString());
        return sources.isEmpty() || javac.getTask(null, null, null, options, null, sources).call();
    }

    /** Takes your classes out of their packages, as the grader does. One that is in a package of the course's imports it. */
    private void removeOwnPackages(Map<Path, String> texts) throws IOException {
        for (Path file : List.copyOf(texts.keySet())) {
            Matcher found = PACKAGE.matcher(texts.get(file));
            if (file.startsWith(scratch) || !found.find()) {
                continue;
            }
            String name = found.group(1);
            if (Files.isDirectory(scratch.resolve("provided").resolve(name))) {
                texts.put(file, found.replaceFirst("import " + name + ".*;"));
            } else {
                texts.put(file, found.replaceFirst(""));
                texts.replaceAll((other, code) -> code.replaceAll("import " + Pattern.quote(name) + "\\.([A-Z]\\w*|\\*);", ""));
            }
        }
    }

    /** Returns the first file, class or member that is asked for and is not as it should be, or null. */
    private String findMissing(Path work) throws IOException {
        URL[] urls = new URL[classpath.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = classpath.get(i).toUri().toURL();
        }
        try (URLClassLoader loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())) {
            for (String[] fields : asked) {
                String problem = judgeDemand(fields, work, loader);
                if (problem != null) {
                    return problem;
                }
            }
        }
        return null;
    }

    private String judgeDemand(String[] fields, Path work, ClassLoader loader) throws IOException {
        if (fields[0].equals("file")) {
            String stem = Pattern.quote(fields[1].substring(0, fields[1].lastIndexOf('.')));
            return find(work, "(?i)" + stem + "([- (].*)?\\.(txt|xml).*|" + Pattern.quote(fields[1])).isEmpty()
                    ? fields[1] + " must be handed in too, and is not in " + work + "." : null;
        }
        if (!List.of("class", "checked", "member").contains(fields[0])) {
            return null;
        }
        try {
            Class<?> type = Class.forName(withPackage(fields[1]), false, loader);
            boolean isUnchecked = RuntimeException.class.isAssignableFrom(type) || Error.class.isAssignableFrom(type);
            if (fields[0].equals("checked") && isUnchecked) {
                return fields[1] + " must be a checked exception: extend Exception.";
            }
            if (fields[0].equals("member") && !hasMember(type, fields[2], Integer.parseInt(fields[3]))) {
                return fields[1] + " must have a public " + fields[4] + ".";
            }
            return null;
        } catch (ClassNotFoundException | LinkageError missing) {
            // A JUnit test is not compiled where there is no JUnit.
            return find(work, Pattern.quote(fields[1]) + "\\.java").isEmpty() ? "There is no class " + fields[1] + "." : null;
        }
    }

    private static boolean hasMember(Class<?> type, String name, int parameters) {
        boolean isConstructor = name.equals("new");
        Executable[] members = isConstructor ? type.getDeclaredConstructors() : type.getMethods();
        return Stream.of(members)
                .filter(member -> isConstructor || member.getName().equals(name))
                .anyMatch(member -> member.getParameterCount() == parameters);
    }

    /** Fills in classes and mains from the class files in a folder, leaving out nested classes. */
    private void listClasses(Path folder) throws IOException {
        for (Path file : find(folder, "[^$]*\\.class")) {
            String path = folder.relativize(file).toString();
            String name = path.replace(File.separatorChar, '.').replaceAll("\\.class$", "");
            classes.add(name);
            // A class file holds each method's name after its length, and its descriptor as text.
            String bytes = read(file);
            if (bytes.contains("\4main") && bytes.contains("([Ljava/lang/String;)V")) {
                mains.add(name);
            }
        }
    }

    /** Returns how a run goes wrong, or null. A run that names no main is tried with each of yours. */
    private String replay(Run run) throws IOException, InterruptedException {
        if (!run.main.isEmpty()) {
            return attempt(run, withPackage(run.main));
        }
        if (mains.isEmpty()) {
            return "None of your classes has a main method.";
        }
        String reported = null;
        for (String main : List.copyOf(mains)) {
            String difference = attempt(run, main);
            if (difference == null) {
                if (run.wantsOutput()) {
                    // This main gave a right answer, so later runs need try no other.
                    mains.retainAll(List.of(main));
                }
                return null;
            }
            boolean isLikelyMain = main.matches(".*(Main|Driver|Proj\\d)");
            if (reported == null || isLikelyMain) {
                reported = difference;
            }
        }
        return reported;
    }

    /** The full name of your class that has this simple name, or else the name as it is. */
    private String withPackage(String name) {
        if (classes.contains(name)) {
            return name;
        }
        String ending = "." + name.substring(name.lastIndexOf('.') + 1);
        return classes.stream().filter(fullName -> ("." + fullName).endsWith(ending)).findFirst().orElse(name);
    }

    /** Tries a run with one main class. Returns what was run and how it went wrong, or null. */
    private String attempt(Run run, String main) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(run.arguments);
        // Our drivers are told the name of a class of yours.
        int classIndex = main.equals(KEYBOARD) ? 2 : run.matching == Matching.REPLIES ? 1 : -1;
        if (classIndex >= 0) {
            arguments.set(classIndex, withPackage(arguments.get(classIndex)));
        }
        String difference = judge(run, execute(run, main, arguments));
        if (difference == null) {
            return null;
        }
        if (main.equals(KEYBOARD)) {
            String command = "java " + String.join(" ", arguments.subList(classIndex, arguments.size()));
            return run.title + ": " + command + describeInput(run, "with this typed") + "\n" + difference;
        }
        if (main.startsWith("mazegrade.")) {
            // You could not run one of our drivers yourself, so its command would be no help.
            return run.title + "\n" + difference;
        }
        String command = "java " + main + " " + String.join(" ", arguments);
        return run.title + ": " + command + describeInput(run, "where " + run.inputFile + " is") + "\n" + difference;
    }

    /** Runs a main class in a JVM and a folder of its own, and stops it if it runs or prints without end. */
    private Outcome execute(Run run, String main, List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        command.addAll(List.of("-cp", joinedClasspath(), main));
        command.addAll(arguments);
        Path folder = Files.createTempDirectory(scratch, "work");
        File out = scratch.resolve("out").toFile();
        File err = scratch.resolve("err").toFile();
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectInput(prepareFolder(run, folder).toFile())
                .redirectOutput(out)
                .redirectError(err)
                .start();
        boolean wasStopped = false;
        for (int waited = 0; !process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS); waited += POLL_MILLIS) {
            boolean isOverTime = waited > TimeUnit.SECONDS.toMillis(TIME_LIMIT_SECONDS);
            if (isOverTime || out.length() + err.length() > MAX_OUTPUT_BYTES) {
                process.destroyForcibly().waitFor();
                wasStopped = true;
            }
        }
        String printed = withoutColours(read(out.toPath()).replace("\r\n", "\n"));
        return new Outcome(printed, read(err.toPath()), wasStopped, folder);
    }

    /** Puts the course's data and a run's input file in a folder. Returns the file to use as standard input. */
    private Path prepareFolder(Run run, Path folder) throws IOException {
        Path provided = scratch.resolve("provided");
        for (Path file : find(provided, "(?!.*\\.(java|jar)$).*")) {
            Path copy = folder.resolve(provided.relativize(file));
            Files.createDirectories(copy.getParent());
            Files.copy(file, copy);
        }
        if (!run.inputFile.isEmpty()) {
            Files.write(folder.resolve(run.inputFile), Files.readAllBytes(run.input()));
        }
        // A program that is given a file may ask for Enter to be pressed.
        if (run.main.equals(KEYBOARD)) {
            return run.input();
        }
        return Files.writeString(scratch.resolve("enter"), "\n".repeat(ENTER_PRESSES));
    }

    private static String describeInput(Run run, String lead) throws IOException {
        return Files.size(run.input()) == 0 ? "" : "\n" + lead + ":\n" + quote(read(run.input()), SHOWN_LINES);
    }

    /** Returns what is wrong with the outcome of a run, or null. */
    private static String judge(Run run, Outcome outcome) throws IOException {
        String failure = findFailure(run, outcome);
        if (failure != null) {
            // After a failure, the replies still show which call it happened in.
            String difference = run.matching == Matching.REPLIES ? compare(run, outcome.printed) : null;
            return difference == null ? failure : difference + "\n" + failure;
        }
        String difference = compare(run, outcome.printed);
        if (difference == null) {
            difference = findOmission(run, outcome.printed);
        }
        return difference == null ? compareFiles(run, outcome.folder) : difference;
    }

    /** Says so if the output lacks something that it must have beside its answer. Otherwise returns null. */
    private static String findOmission(Run run, String printed) throws IOException {
        for (Part part : Part.readAll(run.folder.resolve("also"), 0)) {
            if (!part.pattern.matcher(printed).find()) {
                return "It must also print:\n" + quote(part.shown, SHOWN_LINES)
                        + "\nYours prints:\n" + quote(printed, SHOWN_LINES);
            }
        }
        return null;
    }

    /** Says how the first file that a run must write is wrong, or returns null. */
    private static String compareFiles(Run run, Path folder) throws IOException {
        Path wanted = run.folder.resolve("written");
        for (Path lines : find(wanted, ".*")) {
            String name = wanted.relativize(lines).toString().replaceAll("\\.lines$", "");
            if (!Files.isRegularFile(folder.resolve(name))) {
                return "It must write " + name + ".";
            }
            List<String> written = Matching.TEXT.split(read(folder.resolve(name)));
            String difference = compareLines(Part.readAll(lines, Pattern.DOTALL), written);
            if (difference != null) {
                return "In " + name + ":\n" + difference;
            }
        }
        return null;
    }

    /** Says so if the program hung, crashed, or printed what it must not. Otherwise returns null. */
    private static String findFailure(Run run, Outcome outcome) {
        if (outcome.wasStopped) {
            return "It does not end. Look for a loop that never stops.";
        }
        Matcher crash = Pattern.compile("(?s)(Exception in thread|Error: (Could not find|Main method)).*")
                .matcher(outcome.errors);
        boolean onlyWantedMoreInput = !outcome.printed.isEmpty() && !run.main.equals(KEYBOARD)
                && outcome.errors.matches("(?s).*(NoSuchElementException.*java\\.util\\.Scanner|System\\.console).*");
        if (crash.find() && !onlyWantedMoreInput) {
            return "It crashes:\n" + quote(crash.group(), SHOWN_ERROR_LINES);
        }
        Matcher forbidden = Pattern.compile(run.forbidden).matcher(outcome.printed);
        if (!run.forbidden.isEmpty() && forbidden.find()) {
            // A driver's record has tabs between its fields, and the character 1 for each line break.
            String lines = forbidden.group(1).replaceAll("[\t\1]+", "\n");
            return "This is wrong: " + quote(lines, SHOWN_ERROR_LINES).trim();
        }
        return null;
    }

    /** Returns null if the output is one of a run's right answers, and otherwise how it differs from the first. */
    private static String compare(Run run, String printed) throws IOException {
        String plain = printed.replace(TYPED, "");
        // At a keyboard, what is typed after a prompt ends its line.
        String asSeen = printed.replaceAll("(?<=[^\n" + TYPED + "])" + TYPED + "+[ \t]*", "\n").replace(TYPED, "");
        String firstDifference = null;
        for (Path file : find(run.folder, "wanted-.*")) {
            List<Part> wanted = Part.readAll(file, Pattern.DOTALL);
            for (String text : plain.equals(asSeen) ? List.of(plain) : List.of(asSeen, plain)) {
                String difference = run.matching == Matching.TEXT
                        ? compareLines(wanted, run.matching.split(text))
                        : compareParts(run.matching, wanted, text);
                if (difference == null) {
                    return null;
                }
                if (firstDifference == null) {
                    firstDifference = difference;
                }
            }
        }
        return firstDifference;
    }

    /** Says which is the first line that differs, or returns null. A free line may take one of yours, or none. */
    private static String compareLines(List<Part> wanted, List<String> lines) {
        // How many of your lines the wanted ones so far may have taken.
        TreeSet<Integer> taken = new TreeSet<>(List.of(0));
        for (Part part : wanted) {
            TreeSet<Integer> next = part.isFree ? new TreeSet<>(taken) : new TreeSet<>();
            for (int count : taken.headSet(lines.size())) {
                if (part.isFree || part.agrees(lines.get(count), Matching.TEXT)) {
                    next.add(count + 1);
                }
            }
            if (next.isEmpty()) {
                return describeLine(part.shown, lines, taken.last());
            }
            taken = next;
        }
        return taken.contains(lines.size()) ? null : describeLine("(no more)", lines, taken.last());
    }

    private static String describeLine(String wanted, List<String> lines, int index) {
        String actual = index < lines.size() ? lines.get(index) : "(no more)";
        return "Line " + (index + 1) + " should be:\n" + quote(wanted, 1) + "\nYours is:\n" + quote(actual, 1);
    }

    /** Says how the output differs from a path, a picture or some replies, or returns null. */
    private static String compareParts(Matching matching, List<Part> wanted, String printed) {
        List<String> parts = matching.split(printed);
        int start = 0;
        int agreed = 0;
        // A path or a picture may be anywhere in the output. Of several places that are as good, it is the last.
        for (int from = 0; from < (matching == Matching.REPLIES ? 1 : parts.size()); from++) {
            int count = 0;
            while (count < Math.min(wanted.size(), parts.size() - from)
                    && wanted.get(count).agrees(parts.get(from + count), matching)) {
                count++;
            }
            if (count > 0 && count >= agreed) {
                start = from;
                agreed = count;
            }
        }
        if (agreed == wanted.size()) {
            return null;
        }
        List<String> shown = wanted.stream().map(part -> part.shown).collect(Collectors.toList());
        String yours = "\nYours prints:\n" + quote(printed, 2 * SHOWN_LINES);
        switch (matching) {
            case REPLIES:
                String actual = start + agreed < parts.size() ? parts.get(start + agreed) : null;
                return "What each call should do:\n" + quoteCalls(shown, agreed) + "\nYour last call " + describeReply(actual);
            case NUMBERS:
                String path = String.join(",", shown).replaceAll("(\\d+),(\\d+),?", "($1,$2)");
                int square = agreed / 2 + 1;
                return "The path should be " + path + "\nYours differs at its square number " + square + "." + yours;
            default:
                return "The picture should be:\n" + quote(String.join("\n", shown), SHOWN_LINES)
                        + "\nYours differs in row " + agreed + ", counting from 0." + yours;
        }
    }

    /** The calls up to the one at the index last, from the start of their sequence, which has a blank before it. */
    private static String quoteCalls(List<String> calls, int last) {
        int first = last;
        while (first > 0 && !calls.get(first).startsWith(" ")) {
            first--;
        }
        return quote(String.join("\n", calls.subList(first, last + 1)).trim(), last + 1 - first);
    }

    /** Puts the driver's reply to one call into words. A call that never returned has the reply null. */
    private static String describeReply(String reply) {
        if (reply == null) {
            return "does not return";
        }
        String[] fields = reply.split("\t", -1);
        String description = fields[0].equals("returns") ? "returns normally" : fields[0];
        if (description.startsWith("throws ")) {
            String thrownAt = fields[3];
            description = "throws " + description.split(" ")[1] + (thrownAt.isEmpty() ? "" : " at " + thrownAt);
        } else if (!description.startsWith("returns")) {
            description = "cannot be made: there is no such public member";
        }
        String printed = fields[1].isEmpty() ? "" : ", and prints " + fields[1];
        String changed = fields[2].isEmpty() ? "" : ", and changes its arguments, counted from 0, to " + fields[2];
        return description + printed + changed;
    }

    /** The first lines of a text, each indented and cut to a width. */
    private static String quote(String text, int lines) {
        return text.lines()
                .limit(lines)
                .map(line -> "    " + (line.length() > SHOWN_COLUMNS ? line.substring(0, SHOWN_COLUMNS) + "..." : line))
                .collect(Collectors.joining("\n"));
    }

    private static String withoutColours(String text) {
        return text.replaceAll("\u001b\\[[0-9;]*[A-Za-z]", "");
    }

    private String joinedClasspath() {
        return classpath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    /** Unlike Files.readString, this accepts bytes that are not UTF-8. */
    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }

    /** The text of a source, in whichever encoding its editor saved it. javac would refuse some, even in a comment. */
    private static String readSource(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        if (bytes.length > 1 && (bytes[0] & 0xfe) == 0xfe && (bytes[1] & 0xfe) == 0xfe) {
            return new String(bytes, StandardCharsets.UTF_16);
        }
        for (String encoding : List.of("UTF-8", System.getProperty("native.encoding", Charset.defaultCharset().name()))) {
            try {
                return Charset.forName(encoding).newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replace("\uFEFF", "");
            } catch (CharacterCodingException another) {
                // The next is tried.
            }
        }
        return new String(bytes, "windows-1252");
    }

    /** The files under a folder whose names match a pattern, in order. */
    private static List<Path> find(Path folder, String namePattern) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(path -> Files.isRegularFile(path) && path.getFileName().toString().matches(namePattern))
                    .sorted()
                    .collect(Collectors.toList());
        }
    }

    /** How a program's output is split into the parts that are compared. */
    private enum Matching {
        /** The lines that are not blank must be the wanted ones. */
        TEXT("(?U)[^\r\n]*\\S"),
        /** Some of the lines, one after another, must each contain a wanted row. */
        ROWS("(?d).*\\S"),
        /** Some of the numbers, one after another, must be the wanted ones. */
        NUMBERS("\\d+"),
        /** The driver's replies to its calls must be the wanted ones. */
        REPLIES("(?dm)(?<=^reply\t).*");

        private final Pattern partPattern;

        Matching(String partPattern) {
            this.partPattern = Pattern.compile(partPattern);
        }

        List<String> split(String printed) {
            return partPattern.matcher(printed).results().map(MatchResult::group).collect(Collectors.toList());
        }
    }

    /** One run of your program, as a folder of check.dat describes it. */
    private static final class Run {
        final Path folder;
        final String title;
        /** The class to run, or empty for whichever of yours has a main method. */
        final String main;
        final Matching matching;
        /** A pattern that the output must not contain, or empty. Its first group is what is shown. */
        final String forbidden;
        /** The name of the file that holds the input, or empty if there is none. */
        final String inputFile;
        final List<String> arguments;

        Run(Path folder, List<String> settings) {
            this.folder = folder;
            title = settings.get(0);
            main = settings.get(1);
            matching = Matching.valueOf(settings.get(2).toUpperCase(Locale.ROOT));
            forbidden = settings.get(3);
            inputFile = settings.get(4);
            arguments = settings.subList(5, settings.size());
        }

        Path input() {
            return folder.resolve("input");
        }

        /** Whether there is a right answer to compare with. Otherwise the program need only end well. */
        boolean wantsOutput() {
            return Files.exists(folder.resolve("wanted-0"));
        }
    }

    /** A line, a number or a reply that the output must have. */
    private static final class Part {
        final Pattern pattern;
        /** The text that stands for it in a message. */
        final String shown;
        /** Whether any line will do in its place, or none. */
        final boolean isFree;
        /** For each of the pattern's first groups, the number that it must hold, and then how far off it may be. */
        private final double[] numbers;

        private Part(List<String> lines, int flags) {
            pattern = Pattern.compile(lines.get(0), flags);
            shown = lines.get(1).replace('\1', '\n');
            isFree = lines.get(2).equals("free");
            boolean hasNumbers = !isFree && !lines.get(2).isEmpty();
            numbers = hasNumbers
                    ? Stream.of(lines.get(2).split(" ")).mapToDouble(Double::parseDouble).toArray()
                    : new double[0];
        }

        /** Reads a file that has three lines for each part. */
        static List<Part> readAll(Path file, int flags) throws IOException {
            List<String> lines = Files.readAllLines(file);
            List<Part> parts = new ArrayList<>();
            for (int i = 0; i < lines.size(); i += 3) {
                parts.add(new Part(lines.subList(i, i + 3), flags));
            }
            return parts;
        }

        boolean agrees(String given, Matching matching) {
            Matcher matcher = pattern.matcher(given);
            boolean agrees = matching == Matching.ROWS ? matcher.find() : matcher.matches();
            for (int i = 0; agrees && i < numbers.length; i += 2) {
                agrees = isClose(numbers[i], numbers[i + 1], matcher.group(i / 2 + 1).replaceAll("[,$]", ""));
            }
            return agrees;
        }

        private static boolean isClose(double wanted, double tolerance, String given) {
            if (!Double.isFinite(wanted) || !given.matches("-?\\d+(\\.\\d+([eE][-+]?\\d+)?)?")) {
                return given.equals(Double.toString(wanted));
            }
            double number = Double.parseDouble(given);
            return Math.abs(wanted - number) <= tolerance + 1e-9 + 1e-6 * Math.max(Math.abs(wanted), Math.abs(number));
        }
    }

    /** What a program did in one run. */
    private static final class Outcome {
        final String printed;
        final String errors;
        /** Whether it had to be stopped, for taking too long or printing too much. */
        final boolean wasStopped;
        /** The folder that it ran in. */
        final Path folder;

        Outcome(String printed, String errors, boolean wasStopped, Path folder) {
            this.folder = folder;
            this.printed = printed;
            this.errors = errors;
            this.wasStopped = wasStopped;
        }
    }
}
