package dev.lockweave.transaction;

/**
 * Remembers under which lock an entity, a collection or a cache was last read from its database.
 */
final class FreshnessMarks {
  private static final WeakIdentityMap<Long> LOCK_TIMES = new WeakIdentityMap<>();

  private FreshnessMarks() {}

  static boolean isCurrent(Object data, LockedBody reader) {
    return isCurrentSince(data, reader.lockTime());
  }

  static boolean isCurrentSince(Object data, long lockTime) {
    Long time = LOCK_TIMES.get(data);
    return time != null && time >= lockTime;
  }

  static void markCurrent(Object data, LockedBody reader) {
    markCurrentSince(data, reader.lockTime());
  }

  static void markCurrentSince(Object data, long lockTime) {
    LOCK_TIMES.put(data, lockTime);
  }

  static void markStale(Object data) {
    LOCK_TIMES.remove(data);
  }
}
