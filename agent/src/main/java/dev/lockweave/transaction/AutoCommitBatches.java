package dev.lockweave.transaction;

import java.lang.ref.WeakReference;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The statements of one connection whose batch a locked body has filled under auto-commit. Such a
 * batch commits when it is executed.
 */
@SuppressWarnings("ReferenceEquality")
final class AutoCommitBatches {
  private final List<WeakReference<Statement>> statements = new CopyOnWriteArrayList<>();

  void add(Statement statement) {
    if (!contains(statement)) {
      statements.add(new WeakReference<>(statement));
    }
  }

  boolean contains(Statement statement) {
    return !isEmpty() && statements.stream().anyMatch(batch -> batch.get() == statement);
  }

  /** Removes the closed statements too. */
  void remove(Statement statement) {
    statements.removeIf(batch -> batch.get() == statement || !isOpen(batch));
  }

  boolean isEmpty() {
    return statements.isEmpty();
  }

  boolean anyCanStillRun() {
    return statements.stream().anyMatch(AutoCommitBatches::isOpen);
  }

  /** Takes the work out of the statements, so that it can never run. */
  void discardWork() throws SQLException {
    for (WeakReference<Statement> batch : statements) {
      Statement statement = batch.get();
      if (statement != null && PreparedSql.isOpen(statement)) {
        statement.clearBatch();
      }
    }
  }

  void clear() {
    // Clearing this kind of list takes a lock, and every commit comes here.
    if (!isEmpty()) {
      statements.clear();
    }
  }

  private static boolean isOpen(WeakReference<Statement> batch) {
    Statement statement = batch.get();
    return statement != null && PreparedSql.isOpen(statement);
  }
}
