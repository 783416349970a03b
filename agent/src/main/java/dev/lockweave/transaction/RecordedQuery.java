package dev.lockweave.transaction;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A query that a locked body ran on a MySQL snapshot, with what is needed to run it again. */
final class RecordedQuery {
  /** A locking read sees the latest committed rows, whatever the snapshot holds. */
  private static final String LOCKING = "\nFOR UPDATE";

  private static final Pattern SUMMARY =
      Pattern.compile("(?i)\\b(max|min|limit|fetch|distinct|exists|group)\\b");

  private static final long FNV_OFFSET = 0xcbf29ce484222325L;
  private static final long FNV_PRIME = 0x100000001b3L;

  private final String sql;

  /** Each parameter's value, and its calendar or null. Empty for a plain statement. */
  private final Map<Integer, Object[]> parameters;

  private boolean checked;

  RecordedQuery(String sql, @Nullable Map<Integer, Object[]> parameters) {
    this.sql = sql.replaceFirst(";\\s*$", "");
    this.parameters = parameters == null ? Collections.emptyMap() : new HashMap<>(parameters);
  }

  /** After an insert of its own, a transaction sees the same maximum whatever others inserted. */
  boolean insertCanHideChange() {
    return SUMMARY.matcher(sql).find();
  }

  /** Whether the current rows differ from the snapshot's. Once checked, they stay locked. */
  boolean hasChanged(Connection connection, DatabaseProbe database) throws SQLException {
    SqlSideEffects effects = checked ? null : SqlSideEffects.of(sql);
    checked = true;
    // What a function writes must not happen twice.
    if (effects == null || database.anyMayWrite(effects.functions, connection)) {
      return false;
    }
    database.lookUpViews(effects.tables, connection);
    if (!database.anyMayBeView(effects.tables)) {
      return differs(connection);
    }
    // Nothing says which functions a view calls. This undoes their writes, and keeps the row locks.
    try (Statement statement = connection.createStatement()) {
      statement.execute("SAVEPOINT lockweave_snapshot");
      boolean differs = differs(connection);
      statement.execute("ROLLBACK TO SAVEPOINT lockweave_snapshot");
      return differs;
    }
  }

  private boolean differs(Connection connection) throws SQLException {
    long snapshot = digest(sql, connection);
    long current = digest(sql + LOCKING, connection);
    // A query that reads the clock or a random number differs even from itself.
    return snapshot != current
        && snapshot == digest(sql, connection)
        && current == digest(sql + LOCKING, connection);
  }

  private long digest(String text, Connection connection) throws SQLException {
    if (parameters.isEmpty()) {
      try (Statement statement = connection.createStatement()) {
        return digest(statement.executeQuery(text));
      }
    }
    try (PreparedStatement statement = connection.prepareStatement(text)) {
      for (Map.Entry<Integer, Object[]> parameter : parameters.entrySet()) {
        bind(statement, parameter.getKey(), parameter.getValue());
      }
      return digest(statement.executeQuery());
    }
  }

  private static void bind(PreparedStatement statement, int index, Object[] arguments)
      throws SQLException {
    Object value = arguments[0];
    if (value == null) {
      statement.setNull(index, Types.NULL);
    } else if (value instanceof Timestamp && arguments[1] instanceof Calendar) {
      statement.setTimestamp(index, (Timestamp) value, (Calendar) arguments[1]);
    } else {
      statement.setObject(index, value);
    }
  }

  /** The order of the rows plays no part. */
  private static long digest(ResultSet rows) throws SQLException {
    int columns = rows.getMetaData().getColumnCount();
    long sum = 0;
    while (rows.next()) {
      long row = FNV_OFFSET;
      for (int column = 1; column <= columns; column++) {
        String value = rows.getString(column);
        row = (row ^ (value == null ? -1 : value.length())) * FNV_PRIME;
        for (int i = 0; value != null && i < value.length(); i++) {
          row = (row ^ value.charAt(i)) * FNV_PRIME;
        }
      }
      // Without this mixing, a gain in one row and an equal loss in another could cancel out.
      sum += (row ^ (row >>> 29)) * FNV_PRIME;
    }
    return sum;
  }

  /** A batch may repeat one query a million times, and it has to be kept only once. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RecordedQuery
        && sql.equals(((RecordedQuery) other).sql)
        && Arrays.deepEquals(values(), ((RecordedQuery) other).values());
  }

  @Override
  public int hashCode() {
    return Objects.hash(sql, Arrays.deepHashCode(values()));
  }

  private Object[] values() {
    return parameters.values().toArray();
  }
}
