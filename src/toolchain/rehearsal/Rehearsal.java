import java.io.BufferedReader;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.text.DecimalFormat;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.LinkedList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Scanner;
import java.util.Stack;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Does a little of what students' programs do, so that the JVM can list the classes that it takes. */
public final class Rehearsal {
    private Rehearsal() {}

    /** Takes no arguments. */
    public static void main(String[] args) throws IOException {
        useAFile();
        useCollections();
        // A driver in a JVM of its own finds its socket there.
        System.out.println(System.getenv().size());
    }

    private static void useAFile() throws IOException {
        File file = new File("rehearsal.txt");
        try (PrintWriter out = new PrintWriter(file)) {
            out.printf("%d %.2f %s%n", 1, 2.5, new DecimalFormat("0.0").format(3));
        }
        try (Scanner in = new Scanner(file); BufferedReader lines = new BufferedReader(new FileReader(file))) {
            System.out.println(in.nextInt() + in.nextDouble() + in.nextLine() + lines.readLine().split("\\s+")[0]);
        }
        System.out.println(Files.readAllLines(file.toPath()));
    }

    private static void useCollections() {
        List<Integer> numbers = new LinkedList<>(List.of(new Random(1).nextInt(), 2));
        numbers.sort(Comparator.comparing(number -> -number));
        new Stack<Integer>().addAll(new ArrayDeque<>(new PriorityQueue<>(new TreeSet<>(numbers))));
        System.out.println(numbers.stream().map(String::valueOf).collect(Collectors.joining(", ")));
        new IllegalStateException().printStackTrace();
    }
}
