package edu.umbc.maze;

/**
 * A collection that decides which element comes out next.
 * @param <AnyType> the element type
 */
public interface Agenda<AnyType> {
  void insert(AnyType element);
  AnyType takeNext();
  boolean isEmpty();
  int size();
}
