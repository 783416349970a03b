package dev.lockweave.discovery.trace;

import dev.lockweave.discovery.trace.OpenStatements.OpenStatement;
import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.instrument.match.MethodDeclaration;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Follows one thread: the watched calls that it is inside, and the SQL that it runs in them. Only
 * that thread calls it, except for {@link #submitIfAbandoned}.
 */
@SuppressWarnings("ReferenceEquality")
final class ThreadRecorder {
  /** A call that runs for long, such as a batch job, is recorded in parts of about this size. */
  private static final int STATEMENTS_PER_PART = 128;

  /** After these, a method's arguments are not read until it has run SQL again. */
  private static final int MAX_CALLS_WITHOUT_SQL = 5_000;

  private static final int MAX_SQL_LENGTH = 20_000;
  private static final int UNITS_PER_CALL = 4;
  private static final int UNITS_PER_STACK_TRACE = 200;

  private final TraceCollector collector;
  private final OpenStatements statements = new OpenStatements();

  /** The pool's connection and the driver's, with the isolation level that was last set on each. */
  private final Deque<IsolationSetting> isolations = new ArrayDeque<>(2);

  /** A trace whose outermost call has returned before its commit, where an ORM may still write. */
  private final AtomicReference<@Nullable SqlTrace> awaitingCommit = new AtomicReference<>();

  private @Nullable SqlTrace seenAwaitingCommit;

  /** Null while nothing is being recorded. */
  private @Nullable SqlTrace trace;

  private @Nullable MethodCall currentCall;
  private @Nullable MethodCall lastReturnedCall;
  private @Nullable OpenStatement executing;
  private @Nullable DataSource lastDataSource;
  private @Nullable Object lastConnection;
  private int statementsInPart;
  private boolean isInTransaction;

  ThreadRecorder(TraceCollector collector) {
    this.collector = collector;
  }

  MethodCall methodEntered(WatchedMethod method, @Nullable Object self, @Nullable Object[] args) {
    if (currentCall == null) {
      submitAwaitingCommit();
      startTrace(method);
    } else if (statementsInPart >= STATEMENTS_PER_PART && !isInTransaction) {
      // Never inside a transaction, whose earlier statements may have locked the rows.
      MethodCall outermost = currentCall;
      while (outermost.caller != null) {
        outermost = outermost.caller;
      }
      submit(stopTrace());
      startTrace(outermost.method);
    }
    ArgumentValues arguments = null;
    if (trace != null && !trace.isFull() && method.callsWithoutSql < MAX_CALLS_WITHOUT_SQL) {
      arguments = collector.argumentReader.read(method, self, args);
      trace.reserve(UNITS_PER_CALL + arguments.size());
    }
    currentCall = new MethodCall(method, currentCall, arguments);
    return currentCall;
  }

  void methodExited(MethodCall call) {
    // The call may have begun under an earlier run of the command.
    if (currentCall == null || !call.encloses(currentCall)) {
      return;
    }
    currentCall = call.caller;
    if (trace == null) {
      return;
    }
    if (call.ranSql) {
      lastReturnedCall = call;
      call.method.callsWithoutSql = 0;
    } else if (call.arguments != null && !trace.isFull()) {
      call.method.callsWithoutSql++;
      trace.release(UNITS_PER_CALL + call.arguments.size());
    }
    if (currentCall != null) {
      currentCall.ranSql |= call.ranSql;
    } else {
      submitOrAwaitCommit(stopTrace());
    }
  }

  /** A pool borrows from the driver's data source, and returns later, so the pool is kept. */
  void connectionBorrowed(DataSource source, Object connection) {
    lastDataSource = source;
    lastConnection = connection;
  }

  void statementPrepared(Object statement, String sql) {
    statements.add(statement, sql.length() > MAX_SQL_LENGTH ? "" : sql);
  }

  void statementClosed(Object statement) {
    statements.remove(statement);
  }

  void parameterSet(Object statement, int index, @Nullable Object value) {
    OpenStatement open =
        trace != null || awaitingCommit.get() != null ? statements.find(statement) : null;
    if (open != null) {
      open.setParameter(index, Fingerprint.of(value));
    }
  }

  /** A pool's statement calls the driver's. Only the outermost whose SQL is known is recorded. */
  boolean executionStarted(Object statement, @Nullable Object sql) {
    if (executing != null) {
      return false;
    }
    if (sql instanceof String) {
      statementPrepared(statement, (String) sql);
    }
    executing = statements.find(statement);
    if (executing == null) {
      collector.unknownStatements.increment();
    }
    return executing != null;
  }

  void executionEnded(Statement statement, @Nullable Object result, boolean failed) {
    OpenStatement open = executing;
    executing = null;
    if (open == null || failed) {
      return;
    }
    collector.statementRan(currentCall != null || awaitingCommit.get() != null);
    try {
      if (currentCall == null) {
        recordAfterReturn(open, statement, result);
      } else if (trace != null) {
        record(trace, open, statement, result);
      }
      if (++statementsInPart >= STATEMENTS_PER_PART) {
        isInTransaction = !statement.getConnection().getAutoCommit();
      }
    } catch (SQLException closedMeanwhile) {
      collector.unknownStatements.increment();
    }
  }

  private void recordAfterReturn(OpenStatement open, Statement statement, @Nullable Object result)
      throws SQLException {
    SqlTrace waiting = awaitingCommit.getAndSet(null);
    if (waiting != null) {
      try {
        record(waiting, open, statement, result);
      } finally {
        statements.forgetExecutions();
        awaitingCommit.set(waiting);
      }
    }
  }

  private void record(
      SqlTrace into, OpenStatement open, Statement statement, @Nullable Object result)
      throws SQLException {
    open.lastExecution = null;
    if (open.sql.isEmpty()) {
      collector.unknownStatements.increment();
      return;
    }
    MethodCall call = into.isFull() ? null : responsibleCall(into, result);
    if (call == null) {
      return;
    }
    if (lastDataSource != null && lastConnection != null) {
      collector.connectionUsed(lastDataSource, lastConnection);
      lastConnection = null;
    }
    Connection connection = statement.getConnection();
    TracedTransaction transaction =
        connection.getAutoCommit() ? null : into.transactionOf(connection, isolationOf(connection));
    ExecutedSql execution = into.add(open.sql, open.copyOfParameters(), call, transaction);
    call.ranSql = true;
    open.lastExecution = execution;
    if (result instanceof ResultSet) {
      resultSetOpened(statement, result);
    } else if (result instanceof Number && execution != null) {
      execution.foundRows = ((Number) result).longValue() != 0;
    }
  }

  /**
   * An ORM writes at the commit, which the proxy of a transactional method runs after the method
   * has returned. Such a write belongs to that method, and not to its caller.
   */
  private @Nullable MethodCall responsibleCall(SqlTrace into, @Nullable Object result) {
    MethodCall returned = lastReturnedCall;
    if (returned == null
        || returned.caller != currentCall
        || result instanceof ResultSet
        || !into.hasOpenTransaction()) {
      return currentCall;
    }
    if (into.reserve(UNITS_PER_STACK_TRACE)) {
      into.release(UNITS_PER_STACK_TRACE);
      if (isInsideProxyOf(returned)) {
        return returned;
      }
    }
    lastReturnedCall = null;
    return currentCall;
  }

  private static boolean isInsideProxyOf(MethodCall call) {
    MethodDeclaration caller = call.caller == null ? null : call.caller.method.declaration;
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String type = frame.getClassName();
      if (caller != null
          && type.equals(caller.owner)
          && frame.getMethodName().equals(caller.name)) {
        return false;
      }
      if (frame.getMethodName().equals(call.method.declaration.name)
          && (type.contains("$Proxy") || GeneratedProxies.isGenerated(type, null))) {
        return true;
      }
    }
    return false;
  }

  void resultSetOpened(Object statement, Object resultSet) {
    OpenStatement open = statements.find(statement);
    if (open != null && open.lastExecution != null) {
      open.resultSet = new WeakReference<>(resultSet);
    }
  }

  void rowRead(Object resultSet, boolean found) {
    ExecutedSql source = trace == null ? null : statements.sourceOf(resultSet);
    if (source != null && source.foundRows == null) {
      source.foundRows = found;
    }
  }

  void columnRead(Object resultSet, @Nullable Object value) {
    if (trace != null) {
      ExecutedSql source = statements.sourceOf(resultSet);
      if (source != null && !source.hasUnrecordedResults() && trace.reserve(1)) {
        source.addResult(Fingerprint.of(value));
      }
    }
  }

  void isolationSet(Object connection, int level) {
    isolations.removeIf(setting -> setting.get() == connection || setting.get() == null);
    isolations.addFirst(new IsolationSetting(connection, level));
    if (isolations.size() > IsolationSetting.MAX_PER_THREAD) {
      isolations.removeLast();
    }
  }

  private @Nullable Integer isolationOf(Object connection) {
    for (IsolationSetting setting : isolations) {
      if (setting.get() == connection) {
        return setting.level;
      }
    }
    return null;
  }

  void transactionEnded(Object connection) {
    isInTransaction = false;
    if (trace != null) {
      trace.endTransactionOf(connection);
    } else if (awaitingCommit.get() != null) {
      SqlTrace waiting = awaitingCommit.getAndSet(null);
      if (waiting != null) {
        waiting.endTransactionOf(connection);
      }
      submitOrAwaitCommit(waiting);
    }
  }

  private void startTrace(WatchedMethod outermost) {
    statementsInPart = 0;
    isInTransaction = false;
    lastReturnedCall = null;
    trace = collector.startTrace(outermost);
  }

  private @Nullable SqlTrace stopTrace() {
    SqlTrace stopped = trace;
    if (stopped != null) {
      trace = null;
      statements.forgetExecutions();
    }
    return stopped;
  }

  private void submitOrAwaitCommit(@Nullable SqlTrace finished) {
    if (finished != null && finished.hasOpenTransaction()) {
      awaitingCommit.set(finished);
    } else {
      lastReturnedCall = null;
      submit(finished);
    }
  }

  void submitAwaitingCommit() {
    if (awaitingCommit.get() != null) {
      submit(awaitingCommit.getAndSet(null));
    }
  }

  /**
   * Called once a second. A commit may never be seen: JTA commits by another way, and a connection
   * that only read may not commit at all.
   */
  void submitIfAbandoned() {
    SqlTrace waiting = awaitingCommit.get();
    if (waiting != null
        && waiting == seenAwaitingCommit
        && awaitingCommit.compareAndSet(waiting, null)) {
      submit(waiting);
    }
    seenAwaitingCommit = awaitingCommit.get();
  }

  private void submit(@Nullable SqlTrace finished) {
    if (finished != null) {
      collector.submit(finished);
    }
  }

  private static final class IsolationSetting extends WeakReference<Object> {
    static final int MAX_PER_THREAD = 4;

    final int level;

    IsolationSetting(Object connection, int level) {
      super(connection);
      this.level = level;
    }
  }
}
