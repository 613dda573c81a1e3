package mazegame;

import java.util.Arrays;

/**
 * Stack in an array that doubles when it fills up.
 * @param <AnyType> what is being stored
 */
public class MyStack<AnyType> implements Agenda<AnyType> {
	private Object[] data = new Object[4];
	private int top = -1;

	public void push(AnyType x) {
		if (top == data.length - 1) {
			data = Arrays.copyOf(data, data.length * 2);
		}
		top++;
		data[top] = x;
	}

	@SuppressWarnings("unchecked")
	public AnyType pop() {
		if (top < 0) {
			return null;
		}
		AnyType x = (AnyType) data[top];
		top--;
		return x;
	}

	public int count() {
		return top + 1;
	}
}
