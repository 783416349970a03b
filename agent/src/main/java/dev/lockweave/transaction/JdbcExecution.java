package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.transaction.PreparedSql.PreparedText;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call that executes a statement or works on its batch. Every statement of the application
 * passes through here, so the path outside a locked body must stay short.
 */
final class JdbcExecution implements InterceptedCall {
  /** The hook of each kind of call. */
  enum Operation implements MethodHook.EntryHandler {
    EXECUTE,
    ADD_BATCH,
    EXECUTE_BATCH,
    CLEAR_BATCH;

    @Override
    public @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args)
        throws SQLException {
      return start(this, (Statement) Objects.requireNonNull(self), args);
    }
  }

  private final Operation operation;
  private final Statement statement;
  private final ThreadState thread;

  /** Null for a prepared statement. */
  private final @Nullable String sqlArgument;

  /** A connection that has broken can no longer be asked. It is set only if locks are involved. */
  private boolean beganInTransaction;

  private boolean sideEffectsNoted;

  private JdbcExecution(
      Operation operation, Statement statement, ThreadState thread, @Nullable String sqlArgument) {
    this.operation = operation;
    this.statement = statement;
    this.thread = thread;
    this.sqlArgument = sqlArgument;
  }

  private static @Nullable InterceptedCall start(
      Operation operation, Statement statement, @Nullable Object[] args) throws SQLException {
    ThreadState thread = ThreadState.current();
    if (thread.ignoreStatements) {
      return null;
    }
    boolean involvesLocks = thread.mayBeInLockedCall() || !thread.transactions.isEmpty();
    if (!involvesLocks
        && operation == Operation.EXECUTE
        && args.length == 0
        && recordAtOnce(statement, thread)) {
      return null;
    }
    String sql = args.length > 0 && args[0] instanceof String ? (String) args[0] : null;
    JdbcExecution execution = new JdbcExecution(operation, statement, thread, sql);
    if (involvesLocks) {
      execution.checkBefore();
    }
    thread.nestedConnection = null;
    return execution;
  }

  /**
   * The usual case needs no call at its end: a query or a write that the thread's last connection
   * has prepared. That shows it to be the driver's statement, and its outcome plays no part.
   */
  private static boolean recordAtOnce(Statement statement, ThreadState thread) {
    JdbcConnection driver = thread.lastConnection;
    PreparedText prepared = driver == null ? null : driver.preparedSql.ifNewest(statement);
    if (driver == null
        || prepared == null
        || !prepared.kind.touchesTables()
        || thread.refreshingFor != null
        || driver.reads.snapshotCheck() != null) {
      return false;
    }
    try {
      Connection connection = statement.getConnection();
      driver.followXaBranch(connection, thread);
      if (driver.isInTransaction(connection)) {
        driver.ran(prepared.kind, thread, null);
      }
    } catch (SQLException | RuntimeException connectionBroken) {
      // The statement meets this failure itself.
    }
    thread.nestedConnection = driver;
    return true;
  }

  /** Throws if this is a commit that is refused, or a write that rests on a stale snapshot. */
  private void checkBefore() throws SQLException {
    Connection connection = connection();
    if (connection == null) {
      return;
    }
    JdbcConnection driver = DriverConnections.find(connection, thread);
    try {
      if (driver == null) {
        beganInTransaction = !connection.getAutoCommit();
        return;
      }
      driver.followXaBranch(connection, thread);
      beganInTransaction = driver.isInTransaction(connection);
    } catch (SQLException | RuntimeException connectionBroken) {
      // The statement meets this failure itself.
      return;
    }
    String sql = sql(driver);
    if (operation == Operation.EXECUTE_BATCH) {
      if (driver.hasAutoCommitBatch(statement) && !beganInTransaction) {
        driver.beforeCommit(thread);
      }
    } else if (operation != Operation.CLEAR_BATCH && sql != null) {
      SqlKind kind = kind(driver, null);
      SnapshotCheck snapshot = driver.reads.snapshotCheck();
      if ((kind == SqlKind.WRITE || kind == SqlKind.SCRIPT) && snapshot != null) {
        snapshot.beforeWrite(sql, connection, thread);
      }
      if (kind.beginsOrEnds()) {
        new TransactionStatements(sql, driver, connection, thread).checkBefore();
      } else if ((kind == SqlKind.READ || kind == SqlKind.NEUTRAL) && beganInTransaction) {
        noteSideEffects(driver, connection, false);
      }
    }
  }

  @Override
  public @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown)
      throws SQLException {
    Connection connection = connection();
    JdbcConnection driver =
        connection == null ? null : DriverConnections.ofEndingCall(connection, thread);
    // Some drivers close their statements when the connection breaks.
    if (UnansweredCommits.mayStillComplete(thrown) && (driver != null || connection == null)) {
      keepLocksIfItCommits(driver != null ? driver : thread.lastConnection);
    }
    if (connection == null || driver == null) {
      return result;
    }
    try {
      record(driver, connection, result, thrown);
    } catch (SQLException | RuntimeException connectionBroken) {
      // The application meets this failure in its own next call.
      return result;
    }
    SnapshotCheck snapshot = driver.reads.snapshotCheck();
    if (snapshot != null && thrown != null) {
      snapshot.explain(thrown);
    } else if (snapshot != null && operation != Operation.ADD_BATCH) {
      snapshot.afterExecution(connection, thread);
    }
    return result;
  }

  /** Any statement may commit, as a procedure can, unless it is known not to. */
  private void keepLocksIfItCommits(@Nullable JdbcConnection driver) {
    SqlKind kind = driver == null ? SqlKind.WRITE : kind(driver, null);
    String sql = driver == null ? sqlArgument : sql(driver);
    boolean inTransaction = beganInTransaction || (driver != null && driver.hasOpenWork());
    boolean awaitedCommit = inTransaction && sql != null && SqlKind.onlyChangesRows(sql);
    boolean mayCommit = kind.beginsOrEnds() && kind != SqlKind.BEGIN && kind != SqlKind.ROLLBACK;
    if (mayCommit || (kind == SqlKind.WRITE && !awaitedCommit)) {
      UnansweredCommits.keepLocks(driver, thread);
    }
  }

  private void record(
      JdbcConnection driver,
      Connection connection,
      @Nullable Object result,
      @Nullable Throwable thrown)
      throws SQLException {
    boolean succeeded = thrown == null;
    driver.followXaBranch(connection, thread);
    if (operation == Operation.EXECUTE_BATCH || operation == Operation.CLEAR_BATCH) {
      if (operation == Operation.EXECUTE_BATCH && driver.isInTransaction(connection)) {
        driver.ran(SqlKind.WRITE, thread, null);
      }
      driver.endAutoCommitBatch(statement, succeeded && operation == Operation.EXECUTE_BATCH);
      return;
    }
    SqlKind kind = operation == Operation.ADD_BATCH ? SqlKind.WRITE : kind(driver, result);
    if (kind.touchesTables()) {
      if (driver.isInTransaction(connection)) {
        recordInTransaction(driver, connection, kind, succeeded);
      } else if (operation == Operation.ADD_BATCH && thread.body != null) {
        driver.addAutoCommitBatch(statement, thread.body);
      }
    } else if (kind == SqlKind.NEUTRAL) {
      if (succeeded && thread.body != null && driver.isInTransaction(connection)) {
        noteSideEffects(driver, connection, true);
      }
    } else {
      String sql = Objects.requireNonNull(sql(driver));
      new TransactionStatements(sql, driver, connection, thread).recordOutcome(thrown);
    }
  }

  private void recordInTransaction(
      JdbcConnection driver, Connection connection, SqlKind kind, boolean succeeded)
      throws SQLException {
    LockedBody reader = thread.bodyNeedingFreshData();
    if (reader != null) {
      driver.reads.warnIfAnyHadNoLock(reader);
      String sql = kind == SqlKind.READ && succeeded ? sql(driver) : null;
      if (sql != null && driver.reads.anyBefore(reader)) {
        driver.reads.startSnapshotCheck(connection).read(sql, statement, reader);
        // Its thread now checks each write, also after the body has returned.
        driver.moveTo(thread);
      }
    }
    driver.ran(kind, thread, reader);
    if (kind == SqlKind.READ && succeeded) {
      noteSideEffects(driver, connection, true);
    }
  }

  private void noteSideEffects(JdbcConnection driver, Connection connection, boolean hasRun) {
    LockedBody body = thread.refreshingFor == null && !sideEffectsNoted ? thread.body : null;
    String sql = body == null ? null : sql(driver);
    if (body != null && sql != null) {
      sideEffectsNoted = true;
      driver.noteSideEffects(sql, hasRun, connection, body);
    }
  }

  private @Nullable String sql(JdbcConnection driver) {
    PreparedText prepared = sqlArgument != null ? null : driver.preparedSql.of(statement);
    return prepared != null ? prepared.sql : sqlArgument;
  }

  private SqlKind kind(JdbcConnection driver, @Nullable Object result) {
    if (sqlArgument != null) {
      return SqlKind.of(sqlArgument);
    }
    PreparedText prepared = driver.preparedSql.of(statement);
    if (prepared != null) {
      return prepared.kind;
    }
    boolean returnedRows = result instanceof ResultSet || Objects.equals(result, true);
    return returnedRows ? SqlKind.READ : SqlKind.WRITE;
  }

  private @Nullable Connection connection() {
    try {
      return statement.getConnection();
    } catch (SQLException | RuntimeException closed) {
      return null;
    }
  }
}
