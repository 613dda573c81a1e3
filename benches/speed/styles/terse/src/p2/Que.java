package p2;
import java.util.*;
public class Que<T> implements Agenda<T> {
  Deque<T> d = new ArrayDeque<>();
  public void put(T t) { d.push(t); }
  public T get() { return d.removeLast(); }
  public boolean empty() { return d.isEmpty(); }
  public int size() { return d.size(); }
}
