package labyrinth;

import java.util.Arrays;

/** What a cell can contain. */
public enum Terrain {
  WALL('#'), OPEN('.'), START('o'), GOAL('*');

  private final char glyph;

  Terrain(char glyph) {
    this.glyph = glyph;
  }

  /**
   * Looks up the terrain for a character in a maze file.
   *
   * @throws IllegalArgumentException if the character means nothing
   */
  public static Terrain of(char glyph) {
    return Arrays.stream(values())
        .filter(terrain -> terrain.glyph == glyph)
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("unexpected character '" + glyph + "'"));
  }

  @Override
  public String toString() {
    return String.valueOf(glyph);
  }
}
