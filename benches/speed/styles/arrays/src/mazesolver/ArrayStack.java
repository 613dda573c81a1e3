package mazesolver;

import java.util.Arrays;

public class ArrayStack<E> implements Agenda<E>
{
	private Object[] items = new Object[8];
	private int n = 0;

	public void push(E e)
	{
		if (n == items.length)
			items = Arrays.copyOf(items, 2 * n);
		items[n++] = e;
	}

	@SuppressWarnings("unchecked")
	public E pop() { return (E) items[--n]; }
	public int size() { return n; }
	public boolean isEmpty() { return n == 0; }
}
