package mazesolver;

// the to-do list for the search
public interface Agenda<E>
{
	void push(E e);
	E pop();
	int size();
	boolean isEmpty();
}
