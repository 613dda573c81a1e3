package project2;

/**
 * An Agenda is like a to-do list. You put things on it and later you take
 * them off. Which one comes off first is up to the class that implements it.
 *
 * @param <T> the kind of thing that goes on the agenda
 */
public interface Agenda<T>
{
	/**
	 * Puts something on the agenda.
	 * @param thing the thing to put on
	 */
	public void addItem(T thing);

	/**
	 * Takes the next thing off of the agenda.
	 * Precondition: the agenda is not empty.
	 * @return the thing that was taken off
	 */
	public T removeItem();

	/**
	 * Looks at the next thing but leaves it there.
	 * Precondition: the agenda is not empty.
	 * @return the thing removeItem would give you
	 */
	public T peekItem();

	/**
	 * Tells you if there is nothing left.
	 * @return true if the agenda is empty
	 */
	public boolean isEmpty();

	/**
	 * Tells you how much is left.
	 * @return the number of things on the agenda
	 */
	public int size();
}
