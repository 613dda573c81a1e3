package edu.umbc.cs341.search.model;

import java.io.IOException;

/** The possible contents of a cell. */
enum Terrain {
    WALL('#'), OPEN('.'), START('o'), GOAL('*');

    /** The representation of this terrain in a maze file. */
    final char symbol;

    Terrain(final char symbol) {
        this.symbol = symbol;
    }

    /**
     * Interprets a character of a maze file.
     *
     * @param symbol the character
     * @return the corresponding terrain
     * @throws IOException if the character is not recognized
     */
    static Terrain of(final char symbol) throws IOException {
        for (final Terrain terrain : values()) {
            if (terrain.symbol == symbol) {
                return terrain;
            }
        }
        throw new IOException("unexpected character '" + symbol + "'");
    }
}
