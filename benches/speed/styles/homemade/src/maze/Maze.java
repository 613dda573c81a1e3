/*
 * File:    Maze.java
 * Project: CMSC 341 Project 2
 */
package maze;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.util.StringTokenizer;

import structures.Agenda;

/**
 * A rectangular maze surrounded by walls.
 */
public class Maze {

    private MazeCell[][] board;
    private int numRows, numCols;
    private int startRow, startCol;

    /**
     * Read the maze from a file.
     * @param name the file name
     * @throws IOException if the file cannot be read
     */
    public void load( String name ) throws IOException {
        BufferedReader br = new BufferedReader( new FileReader( name ) );
        try {
            StringTokenizer st = new StringTokenizer( br.readLine( ) );
            numRows = Integer.parseInt( st.nextToken( ) );
            numCols = Integer.parseInt( st.nextToken( ) );
            board = new MazeCell[numRows][numCols];

            for( int i = 0; i < numRows; i++ ) {
                char[] chars = br.readLine( ).toCharArray( );
                for( int j = 0; j < numCols; j++ ) {
                    board[i][j] = new MazeCell( i, j, chars[j] );
                    if( board[i][j].kind( ) == MazeCell.START ) {
                        startRow = i;
                        startCol = j;
                    }
                } // end for j
            } // end for i
        } finally {
            br.close( );
        }
    }

    /**
     * Search for the goal and mark the path to it.
     * @param agenda holds the cells waiting to be explored
     * @return true if the goal was reached
     */
    public boolean solve( Agenda<MazeCell> agenda ) {
        boolean found = false;

        board[startRow][startCol].visit( ' ' );
        agenda.insert( board[startRow][startCol] );

        while( !found && !agenda.isEmpty( ) ) {
            MazeCell here = agenda.remove( );
            int i = here.row( );
            int j = here.column( );

            if( here.kind( ) == MazeCell.GOAL ) {
                found = true;
                backtrack( i, j );
            } else {
                if( board[i-1][j].isFree( ) ) {
                    board[i-1][j].visit( 'N' );
                    agenda.insert( board[i-1][j] );
                }
                if( board[i+1][j].isFree( ) ) {
                    board[i+1][j].visit( 'S' );
                    agenda.insert( board[i+1][j] );
                }
                if( board[i][j+1].isFree( ) ) {
                    board[i][j+1].visit( 'E' );
                    agenda.insert( board[i][j+1] );
                }
                if( board[i][j-1].isFree( ) ) {
                    board[i][j-1].visit( 'W' );
                    agenda.insert( board[i][j-1] );
                }
            }
        } // end while

        return found;
    }

    /**
     * Undo each move until the start is reached, marking cells on the way.
     * @param i row of the goal
     * @param j column of the goal
     */
    private void backtrack( int i, int j ) {
        while( i != startRow || j != startCol ) {
            board[i][j].mark( );
            switch( board[i][j].enteredBy( ) ) {
                case 'N': i++; break;
                case 'S': i--; break;
                case 'E': j--; break;
                case 'W': j++; break;
            }
        } // end while
    }

    /**
     * Get the maze in file format.
     * @return the dimensions followed by the rows
     */
    public String toString( ) {
        String s = numRows + " " + numCols + "\n";
        for( int i = 0; i < numRows; i++ ) {
            char[] line = new char[numCols];
            for( int j = 0; j < numCols; j++ )
                line[j] = board[i][j].symbol( );
            s += new String( line ) + "\n";
        }
        return s;
    }
} // end Maze
