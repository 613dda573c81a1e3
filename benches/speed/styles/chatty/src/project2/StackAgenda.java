package project2;

import java.util.LinkedList;

/**
 * An agenda where the last thing in is the first thing out (like plates).
 *
 * @param <T> the kind of thing that goes on the agenda
 */
public class StackAgenda<T> implements Agenda<T>
{
	/** The LinkedList does all the real work. */
	private LinkedList<T> stack;

	/**
	 * Makes a new stack with nothing in it.
	 */
	public StackAgenda()
	{
		stack = new LinkedList<T>();
	}

	/**
	 * Puts something on the top of the stack.
	 * @param thing the thing to put on
	 */
	public void addItem(T thing)
	{
		stack.addLast(thing);
	}

	/**
	 * Takes off the thing at the top of the stack.
	 * @return the thing that was taken off
	 */
	public T removeItem()
	{
		return stack.removeLast();
	}

	/**
	 * Looks at the top of the stack.
	 * @return the thing at the top
	 */
	public T peekItem()
	{
		return stack.getLast();
	}

	/**
	 * Tells you if the stack is empty.
	 * @return true if it is
	 */
	public boolean isEmpty()
	{
		return stack.size() == 0;
	}

	/**
	 * Tells you how big the stack is.
	 * @return the number of things in it
	 */
	public int size()
	{
		return stack.size();
	}
}
