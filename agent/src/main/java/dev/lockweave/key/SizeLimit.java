package dev.lockweave.key;

/**
 * Counts what is read for one key. A few lists that share their elements can stand for billions of
 * values, so depth alone is no limit.
 */
final class SizeLimit {
  private static final int MAX_VALUES = 1_000_000;
  private static final int MAX_CHARACTERS = 16 << 20;
  private static final int MAX_DEPTH = 32;

  private final String source;
  private int values;
  private long characters;

  SizeLimit(String source) {
    this.source = source;
  }

  void countValue(int depth) {
    if (depth > MAX_DEPTH) {
      throw new KeyException(
          "'" + source + "' contains itself, or is nested over " + MAX_DEPTH + " deep");
    } else if (++values > MAX_VALUES) {
      throw new KeyException("'" + source + "' holds more than 1,000,000 values");
    }
  }

  void countCharacters(long more) {
    characters += more;
    if (characters > MAX_CHARACTERS) {
      throw new KeyException("'" + source + "' holds more than 16 Mi characters");
    }
  }
}
