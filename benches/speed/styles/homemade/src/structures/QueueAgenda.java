/*
 * File:    QueueAgenda.java
 * Project: CMSC 341 Project 2
 */
package structures;

import java.util.NoSuchElementException;

/**
 * Singly linked list implementation of a queue.
 * @param <AnyType> type of the stored items
 */
public class QueueAgenda<AnyType> implements Agenda<AnyType> {

    /** One link in the list. */
    private class Node {
        AnyType data;
        Node link;
    }

    private Node head;
    private Node tail;
    private int theSize;

    /** Construct an empty queue. */
    public QueueAgenda( ) {
        head = tail = null;
    }

    /**
     * Enqueue an item.
     * @param x the item to insert
     */
    public void insert( AnyType x ) {
        Node n = new Node( );
        n.data = x;
        if( isEmpty( ) )
            head = n;
        else
            tail.link = n;
        tail = n;
        theSize++;
    }

    /**
     * Dequeue the oldest item.
     * @return the removed item
     */
    public AnyType remove( ) {
        AnyType x = next( );
        head = head.link;
        theSize--;
        return x;
    }

    /**
     * Get the oldest item.
     * @return the front of the queue
     */
    public AnyType next( ) {
        if( isEmpty( ) )
            throw new NoSuchElementException( "queue is empty" );
        return head.data;
    }

    /**
     * Test if the queue is logically empty.
     * @return true if empty, false otherwise
     */
    public boolean isEmpty( ) {
        return head == null;
    }

    /**
     * Count the items.
     * @return number of items stored
     */
    public int size( ) {
        return theSize;
    }
} // end QueueAgenda
