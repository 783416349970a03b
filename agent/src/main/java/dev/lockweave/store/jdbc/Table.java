package dev.lockweave.store.jdbc;

import static java.util.stream.Collectors.toSet;

import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * The table, through one connection. A batch is one read and one conditional write, each its own
 * transaction: the database never waits for a node with rows locked, so a node that pauses holds up
 * no other. Rows are written in order of id, so batches cannot deadlock.
 */
final class Table {
  static final int PAGE = 256;

  /** How long a dead row stays, to turn away a write that is still on its way to it. */
  private static final long LINGER_MILLIS = 15_000;

  private static final int MOST_ROUNDS = 100;

  private final Connection connection;
  private final SqlDialect dialect;
  private final SplittableRandom stamps = new SplittableRandom(new SecureRandom().nextLong());

  Table(Connection connection, SqlDialect dialect) {
    this.connection = connection;
    this.dialect = dialect;
  }

  /**
   * Applies the edits, those of one row in order and all or none. Returns how many reads it took.
   */
  int edit(List<Edit> edits) throws SQLException {
    Map<String, List<Edit>> open = new TreeMap<>();
    edits.forEach(edit -> open.computeIfAbsent(edit.row.id, id -> new ArrayList<>()).add(edit));
    long stamp = -1;
    for (int round = 1; round <= MOST_ROUNDS; round++) {
      List<Row> changed = new ArrayList<>();
      for (Row row : read(open)) {
        if (row.stamp != stamp) {
          open.getOrDefault(row.id, Collections.emptyList()).forEach(e -> e.action.accept(row));
        }
        if (row.changed) {
          changed.add(row);
        }
      }
      stamp = stamps.nextLong(1, Long.MAX_VALUE);
      if (changed.isEmpty() || write(changed, stamp) == dialect.countPerRow * changed.size()) {
        return round;
      }
      open.keySet().retainAll(changed.stream().map(row -> row.id).collect(toSet()));
    }
    throw new SQLException("writes to lockweave_locks do not take effect");
  }

  /** The next page of live rows of one kind. */
  List<Row> live(char kind, String afterId) throws SQLException {
    String sql =
        "SELECT "
            + Row.COLUMNS
            + ", "
            + dialect.clock
            + " FROM lockweave_locks"
            + " WHERE id > ? AND id < ? AND expires_at > "
            + dialect.clock
            + " ORDER BY id LIMIT "
            + PAGE;
    List<Row> page = new ArrayList<>();
    query(sql, Arrays.asList(afterId, kind + "g"), row -> page.add(new Row(row, now(row))));
    return page;
  }

  /** Deletes the next page of dead rows, and returns their ids. */
  List<String> sweep(String afterId) throws SQLException {
    String dead = "expires_at < " + dialect.clock + " - " + LINGER_MILLIS;
    List<String> ids = new ArrayList<>();
    query(
        "SELECT id FROM lockweave_locks WHERE id > ? AND " + dead + " ORDER BY id LIMIT " + PAGE,
        Collections.singletonList(afterId),
        row -> ids.add(row.getString(1)));
    if (!ids.isEmpty()) {
      String sql = dialect.delete("id IN " + marks(ids.size()) + " AND " + dead);
      try (PreparedStatement delete = connection.prepareStatement(sql)) {
        bind(delete, ids).executeUpdate();
      }
    }
    return ids;
  }

  private List<Row> read(Map<String, List<Edit>> edits) throws SQLException {
    // The join gives the time even if none of the rows exists.
    String sql =
        "SELECT "
            + Row.COLUMNS
            + ", "
            + dialect.clock
            + " FROM (SELECT 1 AS one) AS always"
            + " LEFT JOIN lockweave_locks ON id IN "
            + marks(edits.size());
    Map<String, Row> found = new HashMap<>();
    long[] now = new long[1];
    query(
        sql,
        edits.keySet(),
        row -> {
          now[0] = now(row);
          if (row.getString(1) != null) {
            found.put(row.getString(1), new Row(row, now[0]));
          }
        });
    List<Row> rows = new ArrayList<>();
    edits.forEach(
        (id, of) -> rows.add(found.computeIfAbsent(id, none -> new Row(of.get(0).row, now[0]))));
    return rows;
  }

  private int write(List<Row> rows, long stamp) throws SQLException {
    String values = String.join(", ", Collections.nCopies(rows.size(), marks(Row.WIDTH)));
    String sql = "INSERT INTO lockweave_locks (" + Row.COLUMNS + ") VALUES " + values;
    try (PreparedStatement insert = connection.prepareStatement(sql + dialect.unlessChanged())) {
      for (int i = 0; i < rows.size(); i++) {
        rows.get(i).bind(insert, i * Row.WIDTH, stamp);
      }
      return insert.executeUpdate();
    }
  }

  private void query(String sql, Collection<String> values, Reader reader) throws SQLException {
    try (PreparedStatement select = connection.prepareStatement(sql);
        ResultSet rows = bind(select, values).executeQuery()) {
      while (rows.next()) {
        reader.read(rows);
      }
    }
  }

  private static PreparedStatement bind(PreparedStatement statement, Collection<String> values)
      throws SQLException {
    int index = 0;
    for (String value : values) {
      statement.setString(++index, value);
    }
    return statement;
  }

  private static long now(ResultSet row) throws SQLException {
    return row.getLong(Row.WIDTH + 1);
  }

  private static String marks(int count) {
    return "(" + String.join(",", Collections.nCopies(count, "?")) + ")";
  }

  private interface Reader {
    void read(ResultSet row) throws SQLException;
  }
}
