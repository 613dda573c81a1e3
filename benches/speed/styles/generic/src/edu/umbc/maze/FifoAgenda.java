package edu.umbc.maze;

import java.util.LinkedList;

/** An agenda on top of java.util.LinkedList. */
public class FifoAgenda<AnyType> implements Agenda<AnyType> {
  private final LinkedList<AnyType> elements = new LinkedList<>();

  @Override public void insert(AnyType element) { elements.addLast(element); }
  @Override public AnyType takeNext() { return elements.removeFirst(); }
  @Override public boolean isEmpty() { return elements.isEmpty(); }
  @Override public int size() { return elements.size(); }
}
