package dev.lockweave.transaction;

import org.jspecify.annotations.Nullable;

/**
 * A transaction that the application begins and ends itself, on a connection, an ORM's session or
 * an XA resource. Such a library takes no listener, so the agent hooks its methods and keeps the
 * listener here. A connection or a session has one such object, which serves all its transactions
 * in turn.
 */
abstract class LocalTransaction implements Transaction {
  private volatile @Nullable TransactionListener listener;
  private volatile @Nullable ThreadState thread;

  /** Why its locks were released before it had ended, if they were. */
  private volatile @Nullable String abandonedBecause;

  private volatile @Nullable LockedBody firstLockedBody;

  abstract String describe();

  /** Whether a call that starts on its thread joins it or may re-enter its locks. */
  abstract boolean isVisibleToNewCalls();

  /** Why no commit is to be expected any more, or null. It is called on the agent's thread. */
  @Nullable String reasonToAbandon() {
    ThreadState user = thread;
    return user == null || user.isAlive() ? null : "its thread has died";
  }

  @Override
  public final @Nullable TransactionListener listener() {
    return listener;
  }

  @Override
  public boolean addListener(TransactionListener added) {
    listener = added;
    AbandonedTransactions.watch(this);
    return true;
  }

  @Override
  public final String origin() {
    LockedBody body = firstLockedBody;
    return describe() + (body == null ? "" : body.describeCaller());
  }

  /** Notes where the transaction came from, before the locks of a returning call pass to it. */
  void keepLocksOf(LockedBody body, boolean nameCaller) {
    moveTo(body.thread);
    if (firstLockedBody == null) {
      if (nameCaller) {
        body.rememberStack();
      }
      firstLockedBody = body;
    }
  }

  /** Lists the transaction among those of this thread, until it ends or another takes it over. */
  final void moveTo(@Nullable ThreadState user) {
    ThreadState previous = thread;
    if (previous != null && !previous.equals(user)) {
      previous.transactions.remove(this);
    }
    if (user != null && !user.equals(previous)) {
      user.transactions.add(this);
    }
    thread = user;
  }

  final boolean hasThread() {
    return thread != null;
  }

  /** Throws if the transaction must not commit. The caller then rolls it back. */
  final void checkCommit(ThreadState committer) {
    String reason = abandonedBecause;
    if (reason != null) {
      throw new IllegalStateException(
          "Lockweave released the locks of this transaction because "
              + reason
              + ", so it is rolled back.");
    }
    if (!committer.insideManagedBeginOrCommit) {
      committer.checkCommit(listener);
    }
  }

  /** Releases the locks. It waits for the store only where a release needs its reply. */
  void end(boolean committed) {
    if (thread == null && listener == null && abandonedBecause == null) {
      return;
    }
    TransactionListener ended = removeListener();
    abandonedBecause = null;
    moveTo(null);
    if (ended != null) {
      ended.await(ended.ended(committed));
    }
  }

  /** Releases the locks, which counts as a loss. Returns false if it has ended meanwhile. */
  boolean abandon(String reason) {
    TransactionListener current = listener;
    if (current != null && current.guardsCommit()) {
      synchronized (this) {
        abandonedBecause = listener != null ? reason : null;
      }
    }
    return releaseLocks();
  }

  final void passLocksTo(LocalTransaction successor) {
    TransactionListener passed = removeListener();
    if (passed != null) {
      successor.addListener(passed);
    }
  }

  /** Does not wait for the store. Returns false if there were no locks. */
  final boolean releaseLocks() {
    TransactionListener ended = removeListener();
    if (ended != null) {
      ended.ended(false);
    }
    return ended != null;
  }

  private synchronized @Nullable TransactionListener removeListener() {
    TransactionListener removed = listener;
    firstLockedBody = null;
    if (removed != null) {
      listener = null;
      AbandonedTransactions.stopWatching(this);
    }
    return removed;
  }
}
