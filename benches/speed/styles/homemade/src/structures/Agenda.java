/*
 * File:    Agenda.java
 * Project: CMSC 341 Project 2
 */
package structures;

/**
 * Operations shared by the stack and the queue.
 * @param <AnyType> type of the stored items
 */
public interface Agenda<AnyType> {

    /**
     * Insert an item.
     * @param x the item to insert
     */
    void insert( AnyType x );

    /**
     * Remove the next item.
     * @return the removed item
     */
    AnyType remove( );

    /**
     * Get the next item without removing it.
     * @return the next item
     */
    AnyType next( );

    /**
     * Test if the agenda is logically empty.
     * @return true if empty, false otherwise
     */
    boolean isEmpty( );

    /**
     * Count the items.
     * @return number of items stored
     */
    int size( );
}
