package labyrinth;

import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;

/** A queue: the oldest element leaves first. */
public final class FifoAgenda<E> implements Agenda<E> {
  private final Queue<E> queue = new ArrayDeque<>();

  @Override
  public void offer(E element) {
    queue.add(element);
  }

  @Override
  public Optional<E> poll() {
    return Optional.ofNullable(queue.poll());
  }

  @Override
  public int size() {
    return queue.size();
  }
}
