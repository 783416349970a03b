package dev.lockweave.rules;

/** Patterns whose only special character is {@code *}, matched without backtracking. */
final class Glob {
  private Glob() {}

  static boolean matches(String pattern, String text) {
    int star = pattern.indexOf('*');
    if (star < 0) {
      return pattern.equals(text);
    }
    if (!text.regionMatches(0, pattern, 0, star)) {
      return false;
    }
    int matched = star;
    for (int next; (next = pattern.indexOf('*', star + 1)) >= 0; star = next) {
      String piece = pattern.substring(star + 1, next);
      int found = text.indexOf(piece, matched);
      if (found < 0) {
        return false;
      }
      matched = found + piece.length();
    }
    String end = pattern.substring(star + 1);
    return text.length() - end.length() >= matched && text.endsWith(end);
  }
}
