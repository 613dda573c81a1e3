package mazegame;

/**
 * Things the stack and the queue both have to do.
 * @param <AnyType> what is being stored
 */
public interface Agenda<AnyType> {
	/**
	 * Puts something in.
	 * @param x the thing
	 */
	void push(AnyType x);

	/**
	 * Takes something out.
	 * @return the thing, or null if empty
	 */
	AnyType pop();

	/**
	 * How full it is.
	 * @return number of things
	 */
	int count();
}
