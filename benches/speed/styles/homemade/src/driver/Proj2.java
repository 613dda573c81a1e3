/*
 * File:    Proj2.java
 * Project: CMSC 341 Project 2
 */
package driver;

import java.io.IOException;

import maze.Maze;
import maze.MazeCell;
import structures.*;

/**
 * Command line driver for the maze solver.
 */
public class Proj2 {

    /**
     * Run the solver.
     * @param args maze file name, then "stack" or "queue"
     */
    public static void main( String[] args ) {
        if( args.length != 2 ) {
            System.out.println( "ERROR: expected 2 arguments but got " + args.length );
            System.out.println( "USAGE: Proj2 <maze file> <stack or queue>" );
            return;
        }

        String type = args[1].toLowerCase( );
        Agenda<MazeCell> agenda;
        if( type.equals( "queue" ) )
            agenda = new QueueAgenda<MazeCell>( );
        else if( type.equals( "stack" ) )
            agenda = new StackAgenda<MazeCell>( );
        else {
            System.out.println( "ERROR: " + args[1] + " is not stack or queue" );
            return;
        }

        Maze theMaze = new Maze( );
        try {
            theMaze.load( args[0] );
        } catch( IOException e ) {
            System.out.println( "ERROR: unable to read " + args[0] );
            return;
        }

        System.out.println( theMaze );
        System.out.println( "Searching with a " + type + "..." );

        if( theMaze.solve( agenda ) ) {
            System.out.println( "SOLUTION FOUND\n" );
            System.out.println( theMaze );
        } else
            System.out.println( "NO SOLUTION EXISTS" );
    }
} // end Proj2
