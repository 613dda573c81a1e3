/*
 * File:    StackAgenda.java
 * Project: CMSC 341 Project 2
 */
package structures;

import java.util.NoSuchElementException;

/**
 * Array implementation of a stack. The array doubles when it fills.
 * @param <AnyType> type of the stored items
 */
public class StackAgenda<AnyType> implements Agenda<AnyType> {

    private static final int DEFAULT_CAPACITY = 4;

    private AnyType[] theItems;
    private int theSize;

    /** Construct an empty stack. */
    public StackAgenda( ) {
        theItems = makeArray( DEFAULT_CAPACITY );
        theSize = 0;
    }

    /**
     * Push an item.
     * @param x the item to insert
     */
    public void insert( AnyType x ) {
        if( theSize == theItems.length ) {
            AnyType[] old = theItems;
            theItems = makeArray( old.length * 2 );
            for( int i = 0; i < theSize; i++ )
                theItems[i] = old[i];
        }
        theItems[theSize++] = x;
    }

    /**
     * Pop the newest item.
     * @return the removed item
     */
    public AnyType remove( ) {
        AnyType x = next( );
        theItems[--theSize] = null;
        return x;
    }

    /**
     * Get the newest item.
     * @return the top of the stack
     */
    public AnyType next( ) {
        if( isEmpty( ) )
            throw new NoSuchElementException( "stack is empty" );
        return theItems[theSize - 1];
    }

    /**
     * Test if the stack is logically empty.
     * @return true if empty, false otherwise
     */
    public boolean isEmpty( ) {
        return theSize == 0;
    }

    /**
     * Count the items.
     * @return number of items stored
     */
    public int size( ) {
        return theSize;
    }

    /* Java does not allow new AnyType[n], this is the workaround from lecture. */
    @SuppressWarnings( "unchecked" )
    private AnyType[] makeArray( int n ) {
        return (AnyType[]) new Object[n];
    }
} // end StackAgenda
