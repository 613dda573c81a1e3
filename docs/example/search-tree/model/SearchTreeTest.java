import java.util.List;
import java.util.NoSuchElementException;

/** Tests SearchTree. */
public class SearchTreeTest {
    /** Prints a line for each check. */
    public static void main(String[] args) {
        SearchTree<Integer> tree = new SearchTree<>();
        check("a new tree", tree.size() == 0 && tree.keys().isEmpty() && !tree.contains(1));
        try {
            tree.first();
            check("first of no keys", false);
        } catch (NoSuchElementException e) {
            check("first of no keys", true);
        }
        List<Integer> sorted = List.of(1, 2, 3, 4, 5, 6);
        for (int key : List.of(4, 2, 6, 1, 3, 5, 2)) {
            tree.add(key);
        }
        check("size", tree.size() == 6);
        check("keys", tree.keys().equals(sorted));
        check("first", tree.first() == 1);
        check("contains", sorted.stream().allMatch(tree::contains) && !tree.contains(0) && !tree.contains(7));
    }

    private static void check(String what, boolean holds) {
        if (holds) {
            System.out.println("ok: " + what);
        } else {
            System.out.println("FAILED: " + what);
        }
    }
}
