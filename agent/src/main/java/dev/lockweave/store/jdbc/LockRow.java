package dev.lockweave.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** A row as it was read, with the changes that are to be written. Text is kept as UTF-8 bytes. */
final class LockRow {
  static final String UPDATED_COLUMNS =
      "owner, holder, evicted, waiters, running, expires_at, window_ends, prior_stamp, stamp";
  static final String COLUMNS = "id, lock_key, " + UPDATED_COLUMNS;
  static final int COLUMN_COUNT = 11;

  final String id;
  final String key;

  /** The database's time when the row was read. */
  final long now;

  /** A random number that every write replaces; 0 if there is no such row yet. */
  final long stamp;

  /** Empty once the lock has been freed. */
  String owner = "";

  /** The text to show: the owner, the call that it handed the lock to, or a node's status. */
  String holder = "";

  /** The last owner whose lock an operator released. */
  String evicted = "";

  /** See {@link NodeWaitQueue}. */
  String waiters = "";

  boolean running;
  long expiresAt;
  long windowEnds;
  boolean changed;

  /** A row that does not exist yet. */
  LockRow(RowId rowId, long now) {
    id = rowId.id;
    key = rowId.key;
    this.now = now;
    stamp = 0;
  }

  /** Reads {@link #COLUMNS}. */
  LockRow(ResultSet row, long now) throws SQLException {
    this.now = now;
    id = row.getString(1);
    key = new String(row.getBytes(2), UTF_8);
    owner = new String(row.getBytes(3), UTF_8);
    holder = new String(row.getBytes(4), UTF_8);
    evicted = new String(row.getBytes(5), UTF_8);
    waiters = new String(row.getBytes(6), UTF_8);
    running = row.getBoolean(7);
    expiresAt = row.getLong(8);
    windowEnds = row.getLong(9);
    stamp = row.getLong(11);
  }

  /** Sets the parameters for {@link #COLUMNS}, after the first {@code offset}. */
  void bind(PreparedStatement insert, int offset, long newStamp) throws SQLException {
    insert.setString(offset + 1, id);
    insert.setBytes(offset + 2, key.getBytes(UTF_8));
    insert.setBytes(offset + 3, owner.getBytes(UTF_8));
    insert.setBytes(offset + 4, holder.getBytes(UTF_8));
    insert.setBytes(offset + 5, evicted.getBytes(UTF_8));
    insert.setBytes(offset + 6, waiters.getBytes(UTF_8));
    insert.setBoolean(offset + 7, running);
    insert.setLong(offset + 8, expiresAt);
    insert.setLong(offset + 9, windowEnds);
    insert.setLong(offset + 10, stamp);
    insert.setLong(offset + 11, newStamp);
  }

  boolean isHeld() {
    return !owner.isEmpty() && expiresAt > now;
  }

  boolean isHeldBy(String claimOwner) {
    return isHeld() && owner.equals(claimOwner);
  }

  void grant(String newOwner, long windowMillis) {
    owner = newOwner;
    holder = newOwner;
    running = true;
    windowEnds = now + windowMillis;
    changed = true;
  }

  /** Keeps the row for this long, or to the end of its window. */
  void keepFor(long millis) {
    expiresAt = Math.max(now + millis, windowEnds);
    changed = true;
  }

  void free() {
    owner = "";
    holder = "";
    running = false;
    windowEnds = 0;
    keepFor(0);
  }
}
