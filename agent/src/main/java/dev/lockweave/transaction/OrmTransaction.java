package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A JPA {@code EntityTransaction} of any provider, or a Hibernate {@code Transaction}. An ORM
 * writes at the commit, long after the locked body has changed an entity, so JDBC alone would not
 * show that the body left work behind.
 */
final class OrmTransaction extends LocalTransaction {
  private static final WeakIdentityMap<OrmTransaction> ALL = new WeakIdentityMap<>();

  /** A transaction does not tell which session it belongs to. */
  private static final WeakIdentityMap<WeakReference<Object>> SESSIONS = new WeakIdentityMap<>();

  private final WeakReference<Object> transaction;
  private volatile boolean hasWork;
  private volatile @Nullable RuntimeException refusal;
  private volatile boolean sessionClosed;

  /** A callback of the commit finds the transaction inactive before its outcome is known here. */
  private volatile boolean committing;

  private OrmTransaction(Object transaction) {
    this.transaction = new WeakReference<>(transaction);
  }

  /** For the methods by which a session hands out its transaction. */
  static @Nullable InterceptedCall handedOutBy(Object session) {
    if (ThreadState.current().insideManagedBeginOrCommit) {
      return null;
    }
    return (transaction, thrown) -> {
      if (transaction != null && SESSIONS.get(transaction) == null) {
        SESSIONS.put(transaction, new WeakReference<>(session));
      }
      return transaction;
    };
  }

  /**
   * The thread's transactions that must keep the locks of a body that is returning. One that has
   * only read is left out, because applications often never end it.
   *
   * @param hasUncommittedSql whether the body has used a connection with uncommitted writes
   */
  static List<Transaction> withWorkToCommit(ThreadState thread, boolean hasUncommittedSql) {
    List<Transaction> found = new ArrayList<>(0);
    for (LocalTransaction open : thread.transactions) {
      if (open instanceof OrmTransaction
          && ((OrmTransaction) open).isOpen()
          && ((OrmTransaction) open).hasWork(hasUncommittedSql)) {
        found.add(open);
      }
    }
    return found;
  }

  private boolean hasWork(boolean hasUncommittedSql) {
    if (!hasWork) {
      Object live = transaction.get();
      WeakReference<Object> reference = live == null ? null : SESSIONS.get(live);
      Object session = reference == null ? null : reference.get();
      hasWork =
          hasUncommittedSql
              || committing
              || session == null
              || UnflushedChanges.mayExistIn(session);
    }
    return hasWork;
  }

  static void refuseCommits(ThreadState thread, RuntimeException reason) {
    for (LocalTransaction open : thread.transactions) {
      if (open instanceof OrmTransaction) {
        ((OrmTransaction) open).refusal = reason;
      }
    }
  }

  static @Nullable InterceptedCall begin(Object transaction) {
    ThreadState thread = ThreadState.current();
    if (thread.insideManagedBeginOrCommit) {
      return null;
    }
    // Before version 5.2, Hibernate's EntityTransaction begins a Hibernate one inside itself.
    InterceptedCall leaveFramework = thread.enterFramework();
    return (result, thrown) -> {
      leaveFramework.exit(result, thrown);
      if (thrown == null) {
        follow(transaction, thread);
      }
      return result;
    };
  }

  /** Follows a transaction that began before the agent was attached, if there is one. */
  static void followIfActive(Object session, ThreadState thread) {
    if (!thread.insideManagedBeginOrCommit
        && thread.transactions.stream().noneMatch(OrmTransaction.class::isInstance)
        && TransactionSources.current().isEmpty()) {
      Object transaction = transactionOf(session);
      if (transaction != null && isActive(transaction)) {
        follow(transaction, thread);
      }
    }
  }

  private static void follow(Object transaction, ThreadState thread) {
    for (LocalTransaction earlier : thread.transactions) {
      if (earlier instanceof OrmTransaction && earlier.listener() == null) {
        ((OrmTransaction) earlier).endIfInactive();
      }
    }
    OrmTransaction followed = ALL.get(transaction);
    if (followed == null) {
      followed = new OrmTransaction(transaction);
      ALL.put(transaction, followed);
    }
    followed.moveTo(thread);
  }

  static @Nullable InterceptedCall commit(Object transaction) {
    OrmTransaction followed = ALL.get(transaction);
    if (followed == null) {
      return null;
    }
    ThreadState thread = ThreadState.current();
    try {
      RuntimeException staleRead = followed.refusal;
      if (staleRead != null) {
        throw staleRead;
      }
      followed.checkCommit(thread);
    } catch (RuntimeException refusal) {
      try {
        DynamicCalls.call(transaction, "rollback");
      } catch (RuntimeException alsoFailed) {
        refusal.addSuppressed(alsoFailed);
      }
      throw refusal;
    }
    InterceptedCall leaveFramework = thread.enterFramework();
    followed.committing = true;
    return (result, thrown) -> {
      followed.committing = false;
      leaveFramework.exit(result, thrown);
      followed.end(thrown == null);
      return result;
    };
  }

  static @Nullable InterceptedCall rollback(Object transaction) {
    OrmTransaction followed = ALL.get(transaction);
    return followed == null
        ? null
        : (result, thrown) -> {
          followed.end(false);
          return result;
        };
  }

  /**
   * An application that fails between begin and commit often closes its session and nothing else.
   */
  static @Nullable InterceptedCall closeSession(Object session) {
    Object transaction =
        ThreadState.current().transactions.isEmpty() ? null : transactionOf(session);
    OrmTransaction followed = transaction == null ? null : ALL.get(transaction);
    if (followed == null) {
      return null;
    }
    return (result, thrown) -> {
      if (thrown == null && followed.listener() != null && mayStillCommit(session)) {
        followed.sessionClosed = true;
      } else if (thrown == null) {
        followed.end(false);
      }
      return result;
    };
  }

  /** JPA allows a commit after the entity manager was closed. Hibernate's own API does not. */
  private static boolean mayStillCommit(Object session) {
    return DynamicCalls.has(session, "isOpenOrWaitingForAutoClose")
        ? DynamicCalls.is(session, "isOpenOrWaitingForAutoClose")
        : DynamicCalls.has(session, "getEntityManagerFactory");
  }

  private static @Nullable Object transactionOf(Object session) {
    try {
      return DynamicCalls.call(session, "getTransaction");
    } catch (RuntimeException closedOrUnderJta) {
      return null;
    }
  }

  private static boolean isActive(Object transaction) {
    try {
      // Hibernate 5.0 and 5.1 have no isActive.
      return DynamicCalls.has(transaction, "isActive")
          ? DynamicCalls.is(transaction, "isActive")
          : DynamicCalls.get(transaction, "getStatus").toString().matches("ACTIVE|MARKED_ROLLBACK");
    } catch (RuntimeException sessionIsClosed) {
      return false;
    }
  }

  /** A container can end a transaction that the application began, with no call that is hooked. */
  private boolean endIfInactive() {
    Object live = transaction.get();
    boolean inactive = live == null || !isActive(live);
    if (inactive && !committing) {
      end(false);
    }
    return inactive;
  }

  private boolean isOpen() {
    // A callback of the commit re-enters its locks, which it would otherwise wait for in vain.
    return committing || (!sessionClosed && !endIfInactive());
  }

  @Override
  boolean isVisibleToNewCalls() {
    return listener() != null && isOpen();
  }

  @Override
  public boolean isJoinedAutomatically() {
    return false;
  }

  @Override
  void end(boolean committed) {
    sessionClosed = false;
    hasWork = false;
    refusal = null;
    super.end(committed);
  }

  @Override
  @Nullable String reasonToAbandon() {
    return sessionClosed || transaction.get() == null
        ? "its session is closed"
        : super.reasonToAbandon();
  }

  @Override
  String describe() {
    return "a JPA or Hibernate transaction";
  }
}
