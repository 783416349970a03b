package dev.lockweave.transaction;

import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A driver's connection, and the transaction that is open on it. A pool may hand out connections
 * with auto-commit already off, so a transaction is taken to begin with its first statement.
 */
final class JdbcConnection extends LocalTransaction {
  private static final WeakIdentityMap<JdbcConnection> ALL = new WeakIdentityMap<>();

  private static final long NEVER = Long.MAX_VALUE;

  final PreparedSql preparedSql = new PreparedSql();

  private final WeakReference<Connection> connection;
  private final StoredFunctions storedFunctions = new StoredFunctions();

  /** A proxy's methods cannot be hooked, so its commit is seen only on the connection behind it. */
  private final boolean isProxy;

  /** Statements whose batch a locked body has filled, and that will commit when they execute. */
  private final List<WeakReference<Statement>> autoCommitBatches = new CopyOnWriteArrayList<>();

  private volatile @Nullable String url;

  // The state of the current transaction. Like the connection, it is used by one thread at a time.
  private boolean begunWithSql;
  private volatile boolean hasWritten;
  private boolean isXaBranch;
  private long firstReadTime = NEVER;
  private boolean hasReadWithoutLock;
  private @Nullable Set<String> warnedMethods;
  private @Nullable SnapshotCheck snapshotCheck;

  /** The functions that locked bodies' queries have called, and that may have written. */
  private @Nullable Set<String> calledFunctions;

  private JdbcConnection(Connection connection) {
    this.connection = new WeakReference<>(connection);
    this.isProxy = Proxy.isProxyClass(connection.getClass());
  }

  static JdbcConnection of(Connection connection, ThreadState thread) {
    JdbcConnection known = find(connection, thread);
    if (known == null) {
      known = new JdbcConnection(connection);
      ALL.put(connection, known);
      thread.lastConnection = known;
    }
    return known;
  }

  /** Null for a connection that has run no statement of its own, such as a pool's wrapper. */
  static @Nullable JdbcConnection find(Object connection, ThreadState thread) {
    JdbcConnection last = thread.lastConnection;
    if (last != null && last.is(connection)) {
      return last;
    }
    JdbcConnection known = ALL.get(connection);
    if (known != null) {
      thread.lastConnection = known;
      if (known.hasThread()) {
        known.moveTo(thread);
      }
    }
    return known;
  }

  /** The one whose transaction a commit or a rollback of {@code connection} ends, or null. */
  static @Nullable JdbcConnection endedBy(Object connection, ThreadState thread) {
    JdbcConnection known = find(connection, thread);
    if (known == null) {
      for (LocalTransaction open : thread.transactions) {
        if (open instanceof JdbcConnection && ((JdbcConnection) open).isProxy) {
          return (JdbcConnection) open;
        }
      }
    }
    return known;
  }

  @SuppressWarnings("ReferenceEquality")
  boolean is(Object other) {
    return connection.get() == other;
  }

  boolean isInTransaction(Connection live) throws SQLException {
    return begunWithSql || !live.getAutoCommit();
  }

  void begunWithSql() {
    begunWithSql = true;
  }

  /** Records a statement that ran inside a transaction. */
  void ran(SqlKind kind, ThreadState thread, @Nullable LockedBody reader) {
    LockedBody body = thread.body;
    if (body != null || (!hasWritten && firstReadTime == NEVER)) {
      noteHowItEnds(thread);
    }
    if (body != null && thread.refreshingFor == null) {
      body.used(this, kind == SqlKind.WRITE);
    }
    if (kind == SqlKind.READ) {
      hasReadWithoutLock |= body == null && reader == null;
      if (firstReadTime == NEVER) {
        firstReadTime = reader == null ? LockedBody.BEFORE_ANY_LOCK : reader.lockTime();
      }
    } else if (!hasWritten) {
      hasWritten = true;
    }
  }

  /** An XA branch and a proxy are ended by calls on other objects, which find them by thread. */
  private void noteHowItEnds(ThreadState thread) {
    isXaBranch |= XaBranches.isActive();
    if (isXaBranch || isProxy) {
      moveTo(thread);
    }
  }

  /** Records what a locked body's query, or a statement that touches no table, may do besides. */
  void ranQuery(String sql, LockedBody body) {
    SqlSideEffects effects = hasWritten ? null : SqlSideEffects.of(sql);
    if (effects != null && (effects.containsWrite || !effects.functions.isEmpty())) {
      noteHowItEnds(body.thread);
      hasWritten = effects.containsWrite;
      if (calledFunctions == null) {
        calledFunctions = new HashSet<>();
      }
      calledFunctions.addAll(effects.functions);
      body.used(this, true);
    }
  }

  /** The database is asked only when a lock depends on the answer, and not after each query. */
  void findWritesOfFunctions() {
    Set<String> functions = calledFunctions;
    Connection live = connection.get();
    calledFunctions = null;
    if (functions != null && live != null && !hasWritten && !isXaBranch) {
      hasWritten = storedFunctions.mayHaveWritten(functions, live);
    }
  }

  /** Finding the caller is slow, so it is done once for each locked method in a transaction. */
  void warnIfReadBefore(LockedBody reader) {
    if (hasReadWithoutLock && reader.isRunning()) {
      if (warnedMethods == null) {
        warnedMethods = new HashSet<>();
      }
      if (warnedMethods.add(reader.call.methodName())) {
        reader.warnOfEarlierReads();
      }
    }
  }

  boolean hasReadBefore(LockedBody reader) {
    return firstReadTime < reader.lockTime();
  }

  SnapshotCheck startSnapshotCheck(Connection live) throws SQLException {
    if (snapshotCheck == null) {
      snapshotCheck = new SnapshotCheck(live, storedFunctions);
    }
    return snapshotCheck;
  }

  @Nullable SnapshotCheck snapshotCheck() {
    return snapshotCheck;
  }

  void addAutoCommitBatch(Statement statement, LockedBody body) {
    if (!hasAutoCommitBatch(statement)) {
      autoCommitBatches.add(new WeakReference<>(statement));
    }
    body.used(this, true);
  }

  @SuppressWarnings("ReferenceEquality")
  boolean hasAutoCommitBatch(Statement statement) {
    return !autoCommitBatches.isEmpty()
        && autoCommitBatches.stream().anyMatch(batch -> batch.get() == statement);
  }

  @SuppressWarnings("ReferenceEquality")
  void endAutoCommitBatch(Statement statement, boolean executed) {
    if (hasAutoCommitBatch(statement)) {
      autoCommitBatches.removeIf(batch -> batch.get() == statement || !isPending(batch));
      if (autoCommitBatches.isEmpty() && !hasWritten) {
        end(executed);
      }
    }
  }

  private static boolean isPending(WeakReference<Statement> batch) {
    Statement statement = batch.get();
    return statement != null && PreparedSql.isOpen(statement);
  }

  /** A connection that has only read may never commit, and an XA branch commits elsewhere. */
  boolean awaitsCommit() {
    return (hasWritten && !isXaBranch) || !autoCommitBatches.isEmpty();
  }

  boolean isXaBranch() {
    return isXaBranch;
  }

  @Override
  void keepLocksOf(LockedBody body) {
    super.keepLocksOf(body);
    Connection live = connection.get();
    if (url == null && live != null) {
      url = JdbcUrls.withoutCredentials(live);
    }
  }

  /** If the transaction must not commit, this rolls it back and throws. */
  void beforeCommit(ThreadState thread) throws SQLException {
    try {
      if (snapshotCheck != null) {
        snapshotCheck.throwIfFailed();
      }
      if (thread.body != null && !thread.insideManagedBeginOrCommit) {
        findWritesOfFunctions();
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
    for (WeakReference<Statement> batch : autoCommitBatches) {
      Statement statement = batch.get();
      if (statement != null && PreparedSql.isOpen(statement)) {
        statement.clearBatch();
      }
    }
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
    isXaBranch = false;
    firstReadTime = NEVER;
    hasReadWithoutLock = false;
    warnedMethods = null;
    snapshotCheck = null;
    calledFunctions = null;
    if (!autoCommitBatches.isEmpty()) {
      autoCommitBatches.clear();
    }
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

  @Override
  boolean abandon(String reason) {
    if (!hasWritten && autoCommitBatches.stream().noneMatch(JdbcConnection::isPending)) {
      // Nothing is left to commit, so the connection's next transaction must not be refused.
      autoCommitBatches.clear();
      return releaseLocks();
    }
    return super.abandon(reason);
  }

  @Override
  @Nullable String reasonToAbandon() {
    if (!hasWritten && autoCommitBatches.stream().noneMatch(JdbcConnection::isPending)) {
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
