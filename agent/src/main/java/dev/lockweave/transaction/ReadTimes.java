package dev.lockweave.transaction;

/**
 * Remembers under which lock an entity, a collection or a cache was last read from its database.
 */
final class ReadTimes {
  private static final WeakIdentityMap<Long> LOCK_TIMES = new WeakIdentityMap<>();

  private ReadTimes() {}

  static boolean isCurrent(Object data, LockedBody reader) {
    Long time = LOCK_TIMES.get(data);
    return time != null && time >= reader.lockTime();
  }

  static void markCurrent(Object data, LockedBody reader) {
    LOCK_TIMES.put(data, reader.lockTime());
  }

  static void markStale(Object data) {
    LOCK_TIMES.remove(data);
  }
}
