package mazesolver;

// circular buffer that doubles when full
public class ArrayQueue<E> implements Agenda<E>
{
	private Object[] ring = new Object[4];
	private int front = 0, n = 0;

	public void push(E e)
	{
		if (n == ring.length) {
			Object[] bigger = new Object[2 * n];
			for (int i = 0; i < n; i++)
				bigger[i] = ring[(front + i) % ring.length];
			ring = bigger;
			front = 0;
		}
		ring[(front + n) % ring.length] = e;
		n++;
	}

	@SuppressWarnings("unchecked")
	public E pop()
	{
		E e = (E) ring[front];
		front = (front + 1) % ring.length;
		n--;
		return e;
	}

	public int size() { return n; }
	public boolean isEmpty() { return n == 0; }
}
