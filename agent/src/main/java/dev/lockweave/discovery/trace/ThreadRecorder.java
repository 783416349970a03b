package dev.lockweave.discovery.trace;

import dev.lockweave.discovery.trace.OpenStatements.OpenStatement;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * Records the JDBC calls of one thread in the trace that its {@link CallTracker} has open. Of JDBC
 * it calls only {@code getConnection} and {@code getAutoCommit}.
 */
final class ThreadRecorder {
  private static final int MAX_SQL_LENGTH = 20_000;

  final Thread thread;
  final CallTracker calls;
  final IsolationLevels isolationLevels = new IsolationLevels();

  private final TraceCollector collector;
  private final OpenStatements statements = new OpenStatements();

  private boolean isExecuting;

  /** The connection of the statement that is executing, if that is known to be in a transaction. */
  private @Nullable Connection transactionalConnection;

  private boolean mayBeInTransaction;

  ThreadRecorder(Thread thread, TraceCollector collector) {
    this.thread = thread;
    this.collector = collector;
    this.calls = new CallTracker(collector, statements::forgetTrace);
  }

  void statementPrepared(Object statement, String sql) {
    if (calls.isSkipping()) {
      return;
    }
    boolean isTooLong = sql.length() > MAX_SQL_LENGTH;
    OpenStatement open = statements.add(statement, isTooLong ? null : sql);
    SqlTrace trace = calls.trace();
    if (!isTooLong
        && (trace == null ? calls.isRecording() : trace.reserve(SqlTrace.unitsOf(sql)))) {
      open.keepSql();
    }
  }

  void statementClosed(Object statement) {
    if (!calls.isSkipping()) {
      statements.remove(statement);
    }
  }

  void parameterSet(Object statement, int index, @Nullable Object value) {
    OpenStatement open = calls.isRecording() ? statements.find(statement) : null;
    if (open != null) {
      open.setParameter(index, Fingerprint.of(value));
    }
  }

  /** A pool's statement calls the driver's. Only the outermost whose SQL is known is recorded. */
  boolean executionStarted(Statement statement, @Nullable Object sql) {
    if (isExecuting) {
      return false;
    }
    if (!calls.isSkipping()) {
      if (sql instanceof String) {
        statementPrepared(statement, (String) sql);
      } else if (statements.find(statement) == null) {
        collector.sqlMissed();
        return false;
      }
    }
    isExecuting = true;
    mayBeInTransaction = true;
    if (calls.needsTransactionState()) {
      askForTransaction(statement);
    }
    return isExecuting;
  }

  /**
   * Asked before the statement runs. A driver may have to ask its server, and afterwards that could
   * cost the application its result or its warnings.
   */
  private void askForTransaction(Statement statement) {
    boolean answered = false;
    try {
      Connection connection = statement.getConnection();
      mayBeInTransaction = !connection.getAutoCommit();
      transactionalConnection = mayBeInTransaction ? connection : null;
      answered = true;
    } catch (SQLException closed) {
      // The application's own call is about to fail for the same reason.
    } finally {
      isExecuting = answered;
    }
  }

  void executionEnded(Object statement, @Nullable Object result, boolean failed) {
    Connection connection = transactionalConnection;
    transactionalConnection = null;
    isExecuting = false;
    if (failed) {
      return;
    }
    calls.statementRan(mayBeInTransaction);
    if (calls.isRecording()) {
      calls.withTrace(trace -> record(trace, statement, connection, result));
    }
  }

  private void record(
      SqlTrace trace, Object statement, @Nullable Connection connection, @Nullable Object result) {
    OpenStatement open = statements.find(statement);
    if (open == null) {
      return;
    }
    open.lastExecution = null;
    String sql = open.sql();
    if (sql == null) {
      collector.sqlMissed();
      return;
    }
    MethodCall call =
        trace.isFull() ? null : calls.responsibleCall(trace, result instanceof ResultSet);
    if (call == null) {
      return;
    }
    TracedTransaction transaction =
        connection == null ? null : trace.transactionOf(connection, isolationLevels.of(connection));
    ExecutedSql execution = trace.add(sql, open.copyOfParameters(), call, transaction);
    call.ranSql = true;
    open.lastExecution = execution;
    if (result instanceof ResultSet) {
      open.resultSet = new WeakReference<>(result);
    } else if (result instanceof Number && execution != null) {
      execution.foundRows = ((Number) result).longValue() != 0;
    }
  }

  void resultSetOpened(Object statement, Object resultSet) {
    OpenStatement open = calls.trace() == null ? null : statements.find(statement);
    if (open != null && open.lastExecution != null) {
      open.resultSet = new WeakReference<>(resultSet);
    }
  }

  void rowRead(Object resultSet, boolean found) {
    ExecutedSql source = calls.trace() == null ? null : statements.sourceOf(resultSet);
    if (source != null && source.foundRows == null) {
      source.foundRows = found;
    }
  }

  void columnRead(Object resultSet, @Nullable Object value) {
    SqlTrace trace = calls.trace();
    if (trace != null) {
      ExecutedSql source = statements.sourceOf(resultSet);
      if (source != null && !source.hasUnrecordedResults() && trace.reserve(1)) {
        source.addResult(Fingerprint.of(value));
      }
    }
  }
}
