package maze;

/** Thrown when a file cannot be read, or does not describe a maze. */
public class InvalidMazeFileException extends Exception {
    private static final long serialVersionUID = 1L;

    /** Creates the exception with no message. */
    public InvalidMazeFileException() {
        super();
    }

    /** Creates the exception with a message that says what is wrong. */
    public InvalidMazeFileException(String message) {
        super(message);
    }
}
