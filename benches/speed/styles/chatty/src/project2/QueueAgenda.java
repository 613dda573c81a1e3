package project2;

import java.util.LinkedList;

/**
 * An agenda where the first thing in is the first thing out (like a line).
 *
 * @param <T> the kind of thing that goes on the agenda
 */
public class QueueAgenda<T> implements Agenda<T>
{
	/** The LinkedList does all the real work. */
	private LinkedList<T> queue;

	/**
	 * Makes a new queue with nothing in it.
	 */
	public QueueAgenda()
	{
		queue = new LinkedList<T>();
	}

	/**
	 * Puts something on the back of the queue.
	 * @param thing the thing to put on
	 */
	public void addItem(T thing)
	{
		queue.addLast(thing);
	}

	/**
	 * Takes off the thing at the front of the queue.
	 * @return the thing that was taken off
	 */
	public T removeItem()
	{
		return queue.removeFirst();
	}

	/**
	 * Looks at the front of the queue.
	 * @return the thing at the front
	 */
	public T peekItem()
	{
		return queue.getFirst();
	}

	/**
	 * Tells you if the queue is empty.
	 * @return true if it is
	 */
	public boolean isEmpty()
	{
		return queue.size() == 0;
	}

	/**
	 * Tells you how big the queue is.
	 * @return the number of things in it
	 */
	public int size()
	{
		return queue.size();
	}
}
