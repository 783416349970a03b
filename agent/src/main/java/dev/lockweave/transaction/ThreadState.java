package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one thread is doing with locks and databases. The thread refers to its state only weakly, so
 * that it does not pin the agent after a detach. The locked bodies, transactions and sessions that
 * are listed here keep the state alive.
 */
final class ThreadState {
  private static final ThreadLocal<@Nullable WeakReference<ThreadState>> CURRENT =
      new ThreadLocal<>();

  private final WeakReference<Thread> thread = new WeakReference<>(Thread.currentThread());

  /** Another thread may end one of these, and so remove it. */
  final List<LocalTransaction> transactions = new CopyOnWriteArrayList<>();

  final List<OrmSession> sessions = new ArrayList<>(0);

  /** What Spring has saved of each transaction that it has suspended. */
  final List<Object> suspendedTransactions = new ArrayList<>(0);

  /** The session that was used last. */
  @Nullable OrmSession lastSession;

  /** The innermost locked body that is running. */
  @Nullable LockedBody body;

  /** Finds the locked bodies of the coroutine that has resumed on this thread, if one has. */
  @Nullable Supplier<List<LockedBody>> resumedBodies;

  /** The connection that was used last. It saves a lookup in the next statement. */
  @Nullable JdbcConnection lastConnection;

  /** The connection of the last JDBC call that ended since the current one began. */
  @Nullable JdbcConnection nestedConnection;

  /** The agent or a committing driver is running statements, which are not the application's. */
  boolean ignoreStatements;

  /** The body for which the agent is comparing an entity with its row. */
  @Nullable LockedBody refreshingFor;

  /** An ORM is running a query, whose objects may be only half built. */
  boolean inOrmQuery;

  /**
   * Spring or an ORM is beginning or committing a transaction that is followed at its own level.
   */
  boolean insideManagedBeginOrCommit;

  /**
   * The locks of the JTA transaction that is committing, which its manager no longer calls open.
   */
  @Nullable TransactionListener committingInJta;

  /** It is made once, because every Spring transaction needs it twice. */
  private final InterceptedCall leaveFramework =
      (result, thrown) -> {
        insideManagedBeginOrCommit = false;
        return result;
      };

  static ThreadState current() {
    WeakReference<ThreadState> reference = CURRENT.get();
    ThreadState state = reference == null ? null : reference.get();
    if (state == null) {
      state = new ThreadState();
      CURRENT.set(new WeakReference<>(state));
    }
    return state;
  }

  boolean isAlive() {
    Thread live = thread.get();
    return live != null && live.isAlive();
  }

  /** The body that must see current data in what the thread reads now, or null. */
  @Nullable LockedBody bodyNeedingFreshData() {
    return refreshingFor != null ? refreshingFor : bodyUnlessRefreshing();
  }

  /**
   * As {@link #bodyNeedingFreshData}, but null during a refresh, which must not set off another.
   */
  @Nullable LockedBody bodyUnlessRefreshing() {
    return body == null || refreshingFor != null ? null : body.nearestNeedingFreshData();
  }

  void refreshing(LockedBody reader, Runnable work) {
    LockedBody before = refreshingFor;
    refreshingFor = reader;
    try {
      work.run();
    } finally {
      refreshingFor = before;
    }
  }

  /** Sets {@link #insideManagedBeginOrCommit} until the hooked method ends. */
  InterceptedCall enterFramework() {
    if (insideManagedBeginOrCommit) {
      return (result, thrown) -> result;
    }
    insideManagedBeginOrCommit = true;
    return leaveFramework;
  }

  /** False if {@link #runningCalls} is sure to be empty. */
  boolean mayBeInLockedCall() {
    return body != null || resumedBodies != null;
  }

  /** A new list of the locked calls whose work this thread is doing. */
  List<CallWithLocks> runningCalls() {
    List<CallWithLocks> calls = LockedBody.callsHoldingLocks(body);
    if (resumedBodies != null) {
      resumedBodies.get().forEach(resumed -> calls.addAll(LockedBody.callsHoldingLocks(resumed)));
    }
    return calls;
  }

  /** Throws if the listener, or a call whose body is running on this thread, refuses a commit. */
  void checkCommit(@Nullable TransactionListener listener) {
    List<CommitCheck> checks = new ArrayList<>(runningCalls());
    if (listener != null) {
      checks.add(0, listener);
    }
    CommitCheck.checkAll(checks);
  }
}
