package edu.umbc.maze;

import java.util.Stack;

/** An agenda on top of java.util.Stack. */
public class LifoAgenda<AnyType> implements Agenda<AnyType> {
  private final Stack<AnyType> elements = new Stack<>();

  @Override public void insert(AnyType element) { elements.push(element); }
  @Override public AnyType takeNext() { return elements.pop(); }
  @Override public boolean isEmpty() { return elements.isEmpty(); }
  @Override public int size() { return elements.size(); }
}
