package dev.lockweave.cli.console;

import dev.lockweave.monitoring.fleet.LockDetails;
import dev.lockweave.monitoring.fleet.LockListing;
import dev.lockweave.text.Printable;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** A read of only those locks whose keys contain the text that the user has typed. */
final class KeySearch {
  /** The first letters of a key may match every lock, and must not hold up the whole key. */
  static final int MAX_KEYS = 200;

  final long startNanos = System.nanoTime();
  final List<LockDetails> locks;

  private final String lowerCase;
  private final Set<String> keysRead = new HashSet<>();

  /** Reads the store, and so may block. */
  KeySearch(String text, Function<Predicate<String>, LockListing> source) {
    lowerCase = text.toLowerCase(Locale.ROOT);
    locks = source.apply(this::shouldRead).locks;
  }

  /** Compares with the text as the page shows it, which has control characters escaped. */
  static boolean contains(String text, String lowerCase) {
    return Printable.text(text).toLowerCase(Locale.ROOT).contains(lowerCase);
  }

  private boolean shouldRead(String key) {
    if (keysRead.size() < MAX_KEYS && contains(key, lowerCase)) {
      keysRead.add(key);
    }
    return keysRead.contains(key);
  }

  /** Whether this read shows all of that key's holders, or shows that it has none. */
  boolean covers(String key) {
    return keysRead.size() < MAX_KEYS ? contains(key, lowerCase) : keysRead.contains(key);
  }
}
