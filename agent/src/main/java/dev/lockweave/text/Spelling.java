package dev.lockweave.text;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds what a misspelt word was meant to be. */
public final class Spelling {
  private static final int MAX_WORD_LENGTH = 300;

  private Spelling() {}

  /** The candidate closest to {@code word}, if any is close enough to be a typing error. */
  public static Optional<String> nearest(String word, Collection<String> candidates) {
    if (word.length() > MAX_WORD_LENGTH) {
      return Optional.empty();
    }
    String nearest = null;
    int bestDistance = Math.max(2, word.length() / 3) + 1;
    for (String candidate : candidates) {
      int distance = distance(word.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
      if (distance < bestDistance) {
        bestDistance = distance;
        nearest = candidate;
      }
    }
    return Optional.ofNullable(nearest);
  }

  /** A sentence to append to an error, with its leading space, or nothing. */
  public static String hint(String word, Collection<String> candidates) {
    return nearest(word, candidates).map(meant -> " Did you mean '" + meant + "'?").orElse("");
  }

  private static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replace = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replace, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[to.length()];
  }
}
