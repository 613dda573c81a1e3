package p2;

import java.util.*;

/**
 * FIFO agenda.
 * @param <E> item type
 */
public class QueueAgenda<E> implements Agenda<E> {
  private final Deque<E> d = new ArrayDeque<>();

  /** {@inheritDoc} */
  public void put(E e) { d.offer(e); }

  /** {@inheritDoc} */
  public E take() { return d.remove(); }

  /** {@inheritDoc} */
  public E peek() { return d.peek(); }

  /** {@inheritDoc} */
  public int size() { return d.size(); }

  /** {@inheritDoc} */
  public boolean isEmpty() { return d.isEmpty(); }
}
