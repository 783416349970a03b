package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.host.Log;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Guards a transaction whose repeatable-read snapshot is older than a lock. The locked body reads
 * that snapshot, and so misses what the lock's previous holder wrote. Other databases refuse to
 * update a row that has changed since the snapshot, but MySQL and MariaDB overwrite it. There, each
 * of the body's queries is compared with the current rows when one of its tables is written to.
 */
final class SnapshotCheck {
  private static final String CHANGED = "what it read has changed since the transaction's snapshot";
  private static final String SERIALIZATION_FAILURE = "40001";

  private static final String TABLE = "(?:[`\"]?[\\w$]+[`\"]?\\.)?[`\"]?([\\w$]+)";
  private static final Pattern TABLE_WRITTEN =
      Pattern.compile(
          "(?i)\\b(insert|replace|update|delete)\\s+(?:(?:low_priority|ignore|into|(?:\\w+\\s+)?from)\\s+)*"
              + TABLE);
  private static final Pattern SELECT_INTO = Pattern.compile("(?i)\\binto\\b");

  private final boolean overwritesSilently;
  private final DatabaseProbe database;
  private final WeakIdentityMap<Map<Integer, Object[]>> parameters = new WeakIdentityMap<>();
  private final Map<String, Set<RecordedQuery>> uncheckedByTable = new HashMap<>();
  private final List<RecordedQuery> dueAfterInsert = new ArrayList<>();
  private final EarliestLockedBody earliest = new EarliestLockedBody();
  private @Nullable RuntimeException failure;

  SnapshotCheck(Connection connection, DatabaseProbe database) throws SQLException {
    this.database = database;
    boolean isMySql = database.product(connection) == DatabaseProbe.Product.MYSQL;
    // Asking for the level costs a round trip, and the other databases need no check.
    overwritesSilently =
        isMySql && connection.getTransactionIsolation() == Connection.TRANSACTION_REPEATABLE_READ;
  }

  /** Records a parameter that is bound inside a locked body, so that its query can be repeated. */
  static @Nullable InterceptedCall parameterSet(Object self, @Nullable Object[] args)
      throws SQLException {
    ThreadState thread = ThreadState.current();
    LockedBody reader = thread.bodyNeedingFreshData();
    if (reader == null
        || thread.ignoreStatements
        || args.length < 2
        || !(args[0] instanceof Integer)) {
      return null;
    }
    Connection connection = ((Statement) self).getConnection();
    JdbcConnection driver = DriverConnections.find(connection, thread);
    if (driver != null && driver.reads.anyBefore(reader)) {
      driver.reads.startSnapshotCheck(connection).bound(self, (Integer) args[0], args);
    }
    return null;
  }

  static @Nullable InterceptedCall nullSet(Object self, @Nullable Object[] args)
      throws SQLException {
    return parameterSet(self, new @Nullable Object[] {args[0], null});
  }

  private void bound(Object statement, int index, @Nullable Object[] setterArguments) {
    if (overwritesSilently) {
      Map<Integer, Object[]> known = parameters.get(statement);
      if (known == null) {
        known = new HashMap<>();
        parameters.put(statement, known);
      }
      // An object of the application's own class could keep its class loader alive.
      Object value = setterArguments[1];
      if (value == null
          || value instanceof byte[]
          || value.getClass().getName().startsWith("java.")) {
        Object last = setterArguments[setterArguments.length - 1];
        known.put(index, new Object[] {value, last instanceof Calendar ? last : null});
      } else {
        known.remove(index);
      }
    }
  }

  void read(String sql, Statement statement, LockedBody reader) {
    if (earliest.offer(reader)) {
      // The earlier queries ran under locks that have been released since.
      uncheckedByTable.clear();
      dueAfterInsert.clear();
    }
    SqlSideEffects effects = overwritesSilently ? SqlSideEffects.of(sql) : null;
    if (effects != null
        && !effects.locksRows
        && !effects.containsWrite
        && !SELECT_INTO.matcher(sql).find()) {
      RecordedQuery query = new RecordedQuery(sql, parameters.get(statement));
      for (String table : effects.tables) {
        uncheckedByTable.computeIfAbsent(table, absent -> new LinkedHashSet<>()).add(query);
      }
    }
  }

  /** Checks before an update, because afterwards the transaction sees only its own values. */
  void beforeWrite(String sql, Connection connection, ThreadState thread) throws SQLException {
    Matcher write = TABLE_WRITTEN.matcher(sql);
    if (uncheckedByTable.isEmpty() || !write.find()) {
      return;
    }
    Set<RecordedQuery> queries = uncheckedByTable.remove(lowerCase(write.group(2)));
    if (queries == null) {
      return;
    }
    if (lowerCase(write.group(1)).equals("insert") && !lowerCase(sql).contains("duplicate key")) {
      // Two transactions that lock the same gap before they insert into it would deadlock.
      queries.stream().filter(query -> !query.insertCanHideChange()).forEach(dueAfterInsert::add);
      queries.removeIf(query -> !query.insertCanHideChange());
    }
    check(queries, connection, thread);
  }

  void afterExecution(Connection connection, ThreadState thread) throws SQLException {
    if (!dueAfterInsert.isEmpty()) {
      List<RecordedQuery> queries = new ArrayList<>(dueAfterInsert);
      dueAfterInsert.clear();
      check(queries, connection, thread);
    }
  }

  private void check(Iterable<RecordedQuery> queries, Connection connection, ThreadState thread)
      throws SQLException {
    LockedBody reader = earliest.get();
    if (reader == null) {
      return;
    }
    thread.ignoreStatements = true;
    try {
      for (RecordedQuery query : queries) {
        if (hasChanged(query, connection)) {
          failure = reader.refuseCommit(CHANGED);
          throw JdbcConnection.rollbackException(failure);
        }
      }
    } finally {
      thread.ignoreStatements = false;
    }
  }

  private boolean hasChanged(RecordedQuery query, Connection connection) throws SQLException {
    try {
      return query.hasChanged(connection, database);
    } catch (SQLException failed) {
      // These are errors in the copy of the query. Any other, such as a deadlock, fails the write.
      String state = String.valueOf(failed.getSQLState());
      if (!state.startsWith("42") && !state.startsWith("07")) {
        throw failed;
      }
      Log.debug("Could not repeat a query to compare it with its snapshot: SQL state " + state);
      return false;
    }
  }

  /** Adds the method to lock to a database's own refusal of a write. */
  void explain(Throwable thrown) {
    LockedBody reader = earliest.get();
    if (!overwritesSilently
        && reader != null
        && thrown instanceof SQLException
        && SERIALIZATION_FAILURE.equals(((SQLException) thrown).getSQLState())
        && thrown.getSuppressed().length == 0) {
      thrown.addSuppressed(reader.staleReadError(CHANGED));
    }
  }

  void throwIfFailed() {
    if (failure != null) {
      throw failure;
    }
  }

  private static String lowerCase(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
