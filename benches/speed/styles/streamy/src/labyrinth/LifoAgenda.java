package labyrinth;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** A stack: the newest element leaves first. */
public final class LifoAgenda<E> implements Agenda<E> {
  private final Deque<E> deque = new ArrayDeque<>();

  @Override
  public void offer(E element) {
    deque.push(element);
  }

  @Override
  public Optional<E> poll() {
    return Optional.ofNullable(deque.pollFirst());
  }

  @Override
  public int size() {
    return deque.size();
  }
}
