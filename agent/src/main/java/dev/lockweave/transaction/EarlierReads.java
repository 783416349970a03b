package dev.lockweave.transaction;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a connection's transaction has read before a lock, and the checks that follow from it. */
final class EarlierReads {
  private static final long NEVER = Long.MAX_VALUE;

  private final DatabaseProbe database;
  private long firstReadTime = NEVER;
  private boolean hasReadWithoutLock;
  private @Nullable Set<String> warnedMethods;
  private @Nullable SnapshotCheck snapshotCheck;

  EarlierReads(DatabaseProbe database) {
    this.database = database;
  }

  /** Records a query. {@code reader} is the body that needs its result to be current, if any. */
  void add(boolean underLock, @Nullable LockedBody reader) {
    hasReadWithoutLock |= !underLock;
    if (firstReadTime == NEVER) {
      firstReadTime = reader == null ? LockedBody.BEFORE_ANY_LOCK : reader.lockTime();
    }
  }

  boolean isEmpty() {
    return firstReadTime == NEVER;
  }

  boolean anyBefore(LockedBody reader) {
    return firstReadTime < reader.lockTime();
  }

  /** Finding the caller is slow, so it is done once for each locked method in a transaction. */
  void warnIfAnyHadNoLock(LockedBody reader) {
    if (hasReadWithoutLock && reader.isRunning()) {
      if (warnedMethods == null) {
        warnedMethods = new HashSet<>();
      }
      if (warnedMethods.add(reader.call.methodName())) {
        reader.warnOfEarlierReads();
      }
    }
  }

  SnapshotCheck startSnapshotCheck(Connection connection) throws SQLException {
    if (snapshotCheck == null) {
      snapshotCheck = new SnapshotCheck(connection, database);
    }
    return snapshotCheck;
  }

  @Nullable SnapshotCheck snapshotCheck() {
    return snapshotCheck;
  }

  void throwIfFoundStale() {
    if (snapshotCheck != null) {
      snapshotCheck.throwIfFailed();
    }
  }

  void clear() {
    firstReadTime = NEVER;
    hasReadWithoutLock = false;
    warnedMethods = null;
    snapshotCheck = null;
  }
}
