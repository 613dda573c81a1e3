package p2;

import java.util.*;

/**
 * LIFO agenda.
 * @param <E> item type
 */
public class StackAgenda<E> implements Agenda<E> {
  private final Deque<E> d = new ArrayDeque<>();

  /** {@inheritDoc} */
  public void put(E e) { d.push(e); }

  /** {@inheritDoc} */
  public E take() { return d.pop(); }

  /** {@inheritDoc} */
  public E peek() { return d.peek(); }

  /** {@inheritDoc} */
  public int size() { return d.size(); }

  /** {@inheritDoc} */
  public boolean isEmpty() { return d.isEmpty(); }
}
