package labyrinth;

import java.util.Optional;

/**
 * Work still to be done. Implementations decide what comes out next.
 *
 * @param <E> element type
 */
public sealed interface Agenda<E> permits LifoAgenda, FifoAgenda {
  /** Schedules an element. */
  void offer(E element);

  /** Removes the next element, if there is one. */
  Optional<E> poll();

  /** Counts the waiting elements. */
  int size();

  /** Tells whether everything has been taken. */
  default boolean isEmpty() {
    return size() == 0;
  }
}
