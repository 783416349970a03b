package dev.lockweave.transaction;

import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * A driver's connection, and the transaction that is open on it. A pool may hand out connections
 * with auto-commit already off, so a transaction is taken to begin with its first statement.
 */
@SuppressWarnings("ReferenceEquality")
final class JdbcConnection extends LocalTransaction {
  final PreparedSql preparedSql = new PreparedSql();

  /** A proxy's methods cannot be hooked, so its commit is seen only on the connection behind it. */
  final boolean isProxy;

  /** Null unless an {@code XAConnection} was seen to hand this connection out. */
  volatile @Nullable XaLink xaLink;

  private final WeakReference<Connection> connection;
  private volatile @Nullable String url;

  // The state of the current transaction. Like the connection, it is used by one thread at a time.
  final EarlierReads reads;
  private final HiddenWrites hiddenWrites;
  private final AutoCommitBatches batches = new AutoCommitBatches();
  private boolean begunWithSql;
  private volatile boolean hasWritten;
  private @Nullable XaBranch branch;

  JdbcConnection(Connection connection) {
    DatabaseProbe database = new DatabaseProbe();
    this.connection = new WeakReference<>(connection);
    this.isProxy = Proxy.isProxyClass(connection.getClass());
    this.reads = new EarlierReads(database);
    this.hiddenWrites = new HiddenWrites(database);
  }

  boolean is(Object other) {
    return connection.get() == other;
  }

  /** To be called for each statement, because the connection is not told when a branch starts. */
  void followXaBranch(Connection live, ThreadState thread) {
    XaLink link = xaLink;
    XaBranch active = link == null ? null : link.activeBranch();
    if (active == null && !thread.transactions.isEmpty()) {
      active = XaBranch.guessFor(live, thread);
    }
    if (active != branch) {
      if (branch != null) {
        end(false);
      }
      branch = active;
      if (active != null) {
        active.add(this);
      }
    }
    if (active != null && thread.body != null) {
      active.usedBy(thread.body);
    }
  }

  void xaBranchEnded(XaBranch ended, boolean committed) {
    if (branch == ended) {
      end(committed);
    }
  }

  /** Some drivers leave auto-commit on during an XA branch. */
  boolean isInTransaction(Connection live) throws SQLException {
    return begunWithSql || branch != null || !live.getAutoCommit();
  }

  /**
   * Whether a statement has run in a transaction that is still open. It does not ask the driver.
   */
  boolean hasOpenWork() {
    return hasWritten || !reads.isEmpty();
  }

  void begunWithSql() {
    begunWithSql = true;
  }

  /** Records a statement that ran inside a transaction. */
  void ran(SqlKind kind, ThreadState thread, @Nullable LockedBody reader) {
    LockedBody body = thread.body;
    if (isProxy) {
      moveTo(thread);
    }
    if (body != null && thread.refreshingFor == null) {
      body.used(this, kind == SqlKind.WRITE);
    }
    if (kind == SqlKind.READ) {
      reads.add(body != null || reader != null, reader);
    } else if (!hasWritten) {
      hasWritten = true;
    }
  }

  /** Notes what a locked body's query, or a statement that touches no table, may do besides. */
  void noteSideEffects(String sql, boolean hasRun, Connection live, LockedBody body) {
    SqlSideEffects effects = hasWritten || branch != null ? null : SqlSideEffects.of(sql);
    if (effects != null && !effects.isEmpty()) {
      if (isProxy) {
        moveTo(body.thread);
      }
      body.used(this, effects.containsWrite);
      if (effects.containsWrite) {
        hasWritten = true;
      } else {
        hiddenWrites.note(effects, hasRun, live);
      }
    }
  }

  /** Returns true if it finds that the transaction has written, and that was not known before. */
  boolean findHiddenWrites() {
    Connection live = connection.get();
    boolean found = !hasWritten && live != null && hiddenWrites.find(live);
    if (found) {
      hasWritten = true;
    }
    return found;
  }

  void addAutoCommitBatch(Statement statement, LockedBody body) {
    batches.add(statement);
    body.used(this, true);
  }

  boolean hasAutoCommitBatch(Statement statement) {
    return batches.contains(statement);
  }

  void endAutoCommitBatch(Statement statement, boolean executed) {
    if (batches.contains(statement)) {
      batches.remove(statement);
      if (batches.isEmpty() && !hasWritten) {
        end(executed);
      }
    }
  }

  /** A connection that has only read may never commit, and an XA branch commits elsewhere. */
  boolean awaitsCommit() {
    return (hasWritten && branch == null) || !batches.isEmpty();
  }

  @Override
  void keepLocksOf(LockedBody body, boolean nameCaller) {
    super.keepLocksOf(body, nameCaller);
    Connection live = connection.get();
    if (url == null && live != null) {
      url = JdbcUrls.withoutCredentials(live);
    }
  }

  /** If the transaction must not commit, this rolls it back and throws. */
  void beforeCommit(ThreadState thread) throws SQLException {
    try {
      reads.throwIfFoundStale();
      if (thread.body != null && !thread.insideManagedBeginOrCommit) {
        findHiddenWrites();
      }
      if (awaitsCommit()) {
        checkCommit(thread);
      }
    } catch (RuntimeException refusal) {
      SQLException failure = rollbackException(refusal);
      try {
        rollBack();
      } catch (SQLException alsoFailed) {
        failure.addSuppressed(alsoFailed);
      } finally {
        end(false);
      }
      throw failure;
    }
  }

  /** Pools and libraries clean up only after the exceptions that JDBC declares. */
  static SQLException rollbackException(RuntimeException reason) {
    return new SQLTransactionRollbackException(reason.getMessage(), "40000", reason);
  }

  private void rollBack() throws SQLException {
    batches.discardWork();
    Connection live = connection.get();
    if (live != null && !live.getAutoCommit()) {
      live.rollback();
    } else if (live != null && begunWithSql) {
      try (Statement statement = live.createStatement()) {
        statement.execute("ROLLBACK");
      }
    }
  }

  @Override
  void end(boolean committed) {
    begunWithSql = false;
    hasWritten = false;
    branch = null;
    reads.clear();
    hiddenWrites.clear();
    batches.clear();
    super.end(committed);
  }

  @Override
  boolean isVisibleToNewCalls() {
    return listener() != null;
  }

  @Override
  public boolean isJoinedAutomatically() {
    return false;
  }

  private boolean hasNothingToCommit() {
    return !hasWritten && !batches.anyCanStillRun();
  }

  @Override
  boolean abandon(String reason) {
    if (hasNothingToCommit()) {
      // The connection's next transaction must not be refused.
      batches.clear();
      return releaseLocks();
    }
    return super.abandon(reason);
  }

  @Override
  @Nullable String reasonToAbandon() {
    if (hasNothingToCommit()) {
      return "its batch was closed";
    }
    Connection live = connection.get();
    try {
      return live == null || live.isClosed() ? "its connection is gone" : super.reasonToAbandon();
    } catch (SQLException broken) {
      return "its connection is gone";
    }
  }

  @Override
  String describe() {
    return "a JDBC transaction on " + url;
  }
}
