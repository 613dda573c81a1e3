package p2;

/**
 * Pending work.
 * @param <E> item type
 */
public interface Agenda<E> {
  /**
   * Adds an item.
   * @param e the item
   */
  void put(E e);

  /**
   * Removes the next item.
   * @return the item
   */
  E take();

  /**
   * Next item, not removed.
   * @return the item, null if none
   */
  E peek();

  /**
   * Item count.
   * @return the count
   */
  int size();

  /**
   * Emptiness test.
   * @return true if no items
   */
  boolean isEmpty();
}
