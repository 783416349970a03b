package dev.lockweave.store.jdbc;

import dev.lockweave.text.Sha256;

/**
 * The id of a row: a letter for its kind, then the SHA-256 of its key. So a key of any length and
 * in any script is compared exactly, whatever the database's collation.
 */
final class RowId {
  static final char LOCK = 'L';
  static final char NODE = 'N';

  /** Its holder changes with each release by an operator, so a node need poll only this row. */
  static final RowId EVICTIONS = new RowId('E', "");

  private static final int MAX_KEY_LENGTH = 2048;
  private static final int SHORTENED_PREFIX_LENGTH = 1900;

  final String id;

  /** A key that could overflow a packet is kept as its start and its digest. */
  final String key;

  RowId(char kind, String key) {
    this.key = key.length() <= MAX_KEY_LENGTH ? key : shortened(key);
    id = kind + Sha256.of(this.key);
  }

  private static String shortened(String key) {
    return key.substring(0, key.offsetByCodePoints(SHORTENED_PREFIX_LENGTH, -1))
        + "..."
        + Sha256.of(key);
  }
}
