package mazegame;

/**
 * Circular array queue like the one from lecture.
 * @param <AnyType> what is being stored
 */
public class MyQueue<AnyType> implements Agenda<AnyType> {
	private Object[] data = new Object[4];
	private int front = 0;
	private int n = 0;

	public void push(AnyType x) {
		if (n == data.length) {
			grow();
		}
		data[(front + n) % data.length] = x;
		n++;
	}

	@SuppressWarnings("unchecked")
	public AnyType pop() {
		if (n == 0) {
			return null;
		}
		AnyType x = (AnyType) data[front];
		front = (front + 1) % data.length;
		n--;
		return x;
	}

	public int count() {
		return n;
	}

	// unwraps everything into an array twice as big
	private void grow() {
		Object[] bigger = new Object[n * 2];
		for (int i = 0; i < n; i++) {
			bigger[i] = data[(front + i) % n];
		}
		data = bigger;
		front = 0;
	}
}
