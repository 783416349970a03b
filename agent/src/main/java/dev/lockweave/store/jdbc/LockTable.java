package dev.lockweave.store.jdbc;

import static java.util.stream.Collectors.toSet;

import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * The table, through one connection. A batch is one read and one conditional write, each its own
 * transaction: the database never waits for a node with rows locked, so a node that pauses holds up
 * no other. Rows are written in order of id, so batches cannot deadlock.
 */
final class LockTable {
  static final int PAGE_SIZE = 256;

  /** How long an expired row is kept, so that its stamp still refuses a write that was delayed. */
  private static final long KEEP_EXPIRED_MILLIS = 15_000;

  private static final int MAX_ROUNDS = 100;

  private final Connection connection;
  private final SqlDialect dialect;
  private final List<String> beforeRead;
  private final List<String> beforeWrite;
  private final String selectRowsAndTime;
  private final SplittableRandom stamps = new SplittableRandom(new SecureRandom().nextLong());

  /** The database's time in its last answer on this connection. */
  private long lastSeenTime;

  LockTable(Connection connection, SqlDialect dialect, long timeoutMillis) {
    this.connection = connection;
    this.dialect = dialect;
    beforeRead = dialect.transactionStart(false, timeoutMillis);
    beforeWrite = dialect.transactionStart(true, timeoutMillis);
    selectRowsAndTime = "SELECT " + LockRow.COLUMNS + ", " + dialect.currentMillis();
  }

  /**
   * Applies the edits, those of one row in order and all or none. A row that another node wrote
   * between the read and the write is read and edited again. Returns how many reads it took.
   */
  int edit(List<RowEdit> edits) throws SQLException {
    if (edits.isEmpty()) {
      return 0;
    }
    Map<String, List<RowEdit>> pending = new TreeMap<>();
    edits.forEach(edit -> pending.computeIfAbsent(edit.row.id, id -> new ArrayList<>()).add(edit));
    long ownStamp = -1;
    for (int round = 1; round <= MAX_ROUNDS; round++) {
      List<LockRow> changed = new ArrayList<>();
      for (LockRow row : read(pending)) {
        if (row.stamp != ownStamp) {
          pending.getOrDefault(row.id, Collections.emptyList()).forEach(e -> e.action.accept(row));
        }
        if (row.changed) {
          changed.add(row);
        }
      }
      ownStamp = stamps.nextLong(1, Long.MAX_VALUE);
      if (changed.isEmpty()
          || write(changed, ownStamp) == dialect.updateCountPerRow() * changed.size()) {
        return round;
      }
      pending.keySet().retainAll(changed.stream().map(row -> row.id).collect(toSet()));
    }
    throw new SQLException("writes to lockweave_locks do not take effect");
  }

  /**
   * Saves the read in the usual case: it grants the rows that are free and that no node waits for,
   * and frees those that their claims still hold. Returns the ids of the rows that it wrote.
   *
   * <p>A row counts as free only if it was so before the last answer. So an acquire that is delayed
   * does nothing once a later release has undone it, just as if it had named the row's stamp.
   *
   * @param requests at most one for each row, in order of id
   */
  Set<String> grantOrFree(List<RowRequest> requests) throws SQLException {
    Set<String> written = new HashSet<>();
    Optional<String> sql =
        dialect.grantOrFree(placeholders(requests.size(), RowRequest.PARAMETER_COUNT));
    if (!sql.isPresent()) {
      return written;
    }
    try (PreparedStatement upsert = prepare(beforeWrite, sql.get())) {
      upsert.setLong(1, stamps.nextLong(1, Long.MAX_VALUE));
      int bound = 1;
      for (RowRequest request : requests) {
        request.bind(upsert, bound);
        bound += RowRequest.PARAMETER_COUNT;
      }
      upsert.setLong(bound + 1, lastSeenTime);
      execute(upsert, beforeWrite);
      for (ResultSet rows = upsert.getResultSet(); rows.next(); ) {
        written.add(rows.getString(1));
        lastSeenTime = rows.getLong(2);
      }
    }
    return written;
  }

  /** The next page of the rows of one kind that have not expired. */
  List<LockRow> liveRows(char kind, String afterId) throws SQLException {
    String sql =
        selectRowsAndTime
            + " FROM lockweave_locks WHERE id > ? AND id < ? AND expires_at > "
            + dialect.currentMillis()
            + " ORDER BY id LIMIT "
            + PAGE_SIZE;
    List<LockRow> page = new ArrayList<>();
    // After its kind an id has only hexadecimal digits, so "g" is past the last.
    query(sql, Arrays.asList(afterId, kind + "g"), row -> page.add(new LockRow(row, timeOf(row))));
    return page;
  }

  /** Deletes the next page of expired rows, and returns their ids. */
  List<String> deleteExpired(String afterId) throws SQLException {
    String expired = "expires_at < " + dialect.currentMillis() + " - " + KEEP_EXPIRED_MILLIS;
    List<String> ids = new ArrayList<>();
    query(
        "SELECT id FROM lockweave_locks WHERE id > ? AND "
            + expired
            + " ORDER BY id LIMIT "
            + PAGE_SIZE,
        Collections.singletonList(afterId),
        row -> ids.add(row.getString(1)));
    if (!ids.isEmpty()) {
      String sql = dialect.delete("id IN " + placeholders(ids.size()) + " AND " + expired);
      try (PreparedStatement delete = prepare(beforeWrite, sql)) {
        bind(delete, ids);
        execute(delete, beforeWrite);
      }
    }
    return ids;
  }

  /** The server, the driver, and what the server's settings mean for locks. One line each. */
  List<String> describe() throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    List<String> lines = new ArrayList<>();
    lines.add(
        "Server: " + about.getDatabaseProductName() + " " + about.getDatabaseProductVersion());
    lines.add("Driver: " + about.getDriverName() + " " + about.getDriverVersion());
    try (Statement statement = connection.createStatement()) {
      lines.addAll(dialect.describeSafety(statement));
    }
    return lines;
  }

  private List<LockRow> read(Map<String, List<RowEdit>> editsById) throws SQLException {
    // The join gives the time even if none of the rows exists.
    String sql =
        selectRowsAndTime
            + " FROM (SELECT 1 AS one) AS always LEFT JOIN lockweave_locks ON id IN "
            + placeholders(editsById.size());
    Map<String, LockRow> found = new HashMap<>();
    query(
        sql,
        editsById.keySet(),
        row -> {
          lastSeenTime = timeOf(row);
          if (row.getString(1) != null) {
            found.put(row.getString(1), new LockRow(row, lastSeenTime));
          }
        });
    List<LockRow> rows = new ArrayList<>();
    editsById.forEach(
        (id, edits) ->
            rows.add(
                found.computeIfAbsent(id, absent -> new LockRow(edits.get(0).row, lastSeenTime))));
    return rows;
  }

  private int write(List<LockRow> rows, long stamp) throws SQLException {
    String sql =
        "INSERT INTO lockweave_locks ("
            + LockRow.COLUMNS
            + ") VALUES "
            + placeholders(rows.size(), LockRow.COLUMN_COUNT)
            + dialect.updateIfUnchanged();
    try (PreparedStatement insert = prepare(beforeWrite, sql)) {
      for (int i = 0; i < rows.size(); i++) {
        rows.get(i).bind(insert, i * LockRow.COLUMN_COUNT, stamp);
      }
      execute(insert, beforeWrite);
      return insert.getUpdateCount();
    }
  }

  private void query(String sql, Collection<String> values, RowReader reader) throws SQLException {
    try (PreparedStatement select = prepare(beforeRead, sql)) {
      bind(select, values);
      execute(select, beforeRead);
      for (ResultSet rows = select.getResultSet(); rows.next(); ) {
        reader.read(rows);
      }
    }
  }

  private PreparedStatement prepare(List<String> before, String sql) throws SQLException {
    return connection.prepareStatement(
        before.isEmpty() ? sql : String.join("; ", before) + "; " + sql + "; COMMIT");
  }

  /** Leaves the statement at the result of the read or write itself. */
  private static void execute(PreparedStatement statement, List<String> before)
      throws SQLException {
    statement.execute();
    for (int i = 0; i < before.size(); i++) {
      statement.getMoreResults();
    }
  }

  private static void bind(PreparedStatement statement, Collection<String> values)
      throws SQLException {
    int index = 0;
    for (String value : values) {
      statement.setString(++index, value);
    }
  }

  private static long timeOf(ResultSet row) throws SQLException {
    return row.getLong(LockRow.COLUMN_COUNT + 1);
  }

  private static String placeholders(int count) {
    return "(" + String.join(",", Collections.nCopies(count, "?")) + ")";
  }

  private static String placeholders(int rows, int columns) {
    return String.join(", ", Collections.nCopies(rows, placeholders(columns)));
  }

  private interface RowReader {
    void read(ResultSet row) throws SQLException;
  }
}
