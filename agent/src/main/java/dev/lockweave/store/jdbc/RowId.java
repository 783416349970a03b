package dev.lockweave.store.jdbc;

import dev.lockweave.text.Sha256;

/**
 * The name of a row: a letter for its kind, then the SHA-256 of its key. So a key of any length and
 * in any script is compared exactly, whatever the database's collation.
 */
final class RowId {
  static final char LOCK = 'L';
  static final char NODE = 'N';

  /** The row whose holder changes with each eviction, so that one read tells a node of any. */
  static final RowId EVICTIONS = new RowId('E', "");

  private static final int LONGEST_KEY = 2048;
  private static final int KEPT_START = 1900;

  final String id;

  /** A key that could overflow a packet is kept as its start and its digest. */
  final String key;

  RowId(char kind, String key) {
    this.key = key.length() <= LONGEST_KEY ? key : abridged(key);
    id = kind + Sha256.of(this.key);
  }

  private static String abridged(String key) {
    return key.substring(0, key.offsetByCodePoints(KEPT_START, -1)) + "..." + Sha256.of(key);
  }
}
