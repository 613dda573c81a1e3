import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;

/** A set of keys in an unbalanced binary search tree. */
public class SearchTree<K extends Comparable<K>> {
    private static final class Node<K> {
        K key;
        Node<K> left;
        Node<K> right;
    }

    private Node<K> root;
    private int size;

    /** Adds the key, unless it is there. */
    public void add(K key) {
        root = add(root, key);
    }

    /** Whether the key is there. */
    public boolean contains(K key) {
        Node<K> at = root;
        while (at != null && key.compareTo(at.key) != 0) {
            at = key.compareTo(at.key) < 0 ? at.left : at.right;
        }
        return at != null;
    }

    /** The least key. */
    public K first() {
        if (root == null) {
            throw new NoSuchElementException();
        }
        Node<K> at = root;
        while (at.left != null) {
            at = at.left;
        }
        return at.key;
    }

    /** How many keys there are. */
    public int size() {
        return size;
    }

    /** The keys in order. */
    public List<K> keys() {
        List<K> keys = new ArrayList<>();
        collect(root, keys);
        return keys;
    }

    private Node<K> add(Node<K> at, K key) {
        if (at == null) {
            at = new Node<>();
            at.key = key;
            size++;
        } else if (key.compareTo(at.key) < 0) {
            at.left = add(at.left, key);
        } else if (key.compareTo(at.key) > 0) {
            at.right = add(at.right, key);
        }
        return at;
    }

    private void collect(Node<K> at, List<K> keys) {
        if (at != null) {
            collect(at.left, keys);
            keys.add(at.key);
            collect(at.right, keys);
        }
    }
}
