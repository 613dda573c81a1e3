import mazegrade.MutantStack;

/** The Stack that stands in for a student's, and that a TestStack is tried on. */
public class Stack<E> implements StackADT<E> {
    private final MutantStack workings;

    /** Creates an empty stack. */
    public Stack() {
        workings = new MutantStack();
    }

    /** Many students add this constructor to their own Stack, and call it from their other classes. */
    public Stack(int capacity) {
        workings = new MutantStack(capacity);
    }

    @Override
    public void push(E item) {
        workings.push(item);
    }

    @Override
    @SuppressWarnings("unchecked")
    public E pop() throws EmptyStackException {
        return (E) workings.pop();
    }

    @Override
    @SuppressWarnings("unchecked")
    public E peek() throws EmptyStackException {
        return (E) workings.peek();
    }

    @Override
    public boolean isEmpty() {
        return workings.isEmpty();
    }

    @Override
    public int size() {
        return workings.size();
    }

    @Override
    public String toString() {
        return workings.describe(super.toString());
    }
}
