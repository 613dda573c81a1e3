package proj2;

/** Things that are waiting to be explored. */
public interface Agenda<T> {
    void add(T item);
    T remove();
    boolean isEmpty();
    int size();
}
