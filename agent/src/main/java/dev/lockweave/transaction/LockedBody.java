package dev.lockweave.transaction;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a locked method's body on its thread. It collects the connections that the body uses,
 * and tells what was read before the lock from what was read under it.
 */
public final class LockedBody {
  /** A time that is earlier than that of any lock. */
  static final long BEFORE_ANY_LOCK = Long.MIN_VALUE;

  static final String UNKNOWN_CALLER = "the method that begins the transaction";

  final CallWithLocks call;
  final ThreadState thread;
  final @Nullable LockedBody enclosing;

  private long lockTime = BEFORE_ANY_LOCK;
  private volatile @Nullable CallStack stack;
  private boolean running = true;
  private volatile boolean neededForCommit;

  /** Each connection that was used inside a transaction, and whether the body may have written. */
  private Map<JdbcConnection, Boolean> connections = Collections.emptyMap();

  /** The XA branches that the body started or worked in. */
  private Set<XaBranch> branches = Collections.emptySet();

  private LockedBody(CallWithLocks call, ThreadState thread) {
    this.call = call;
    this.thread = thread;
    this.enclosing = thread.body;
  }

  /** Refreshes the entities among the arguments. If it returns, {@link #exit} must follow. */
  public static LockedBody enter(
      CallWithLocks call, @Nullable Object self, @Nullable Object[] args) {
    ThreadState thread = ThreadState.current();
    LockedBody body = new LockedBody(call, thread);
    if (!thread.sessions.isEmpty() && call.protectsReads()) {
      OrmSession.refreshArguments(body, self, args);
    }
    thread.body = body;
    return body;
  }

  /**
   * A coroutine has resumed on this thread. Until the returned task is run, a commit checks the
   * locks of the bodies that it is inside. Finding those takes time, so it is left until then.
   */
  public static Runnable resume(Supplier<List<LockedBody>> bodies) {
    ThreadState thread = ThreadState.current();
    Supplier<List<LockedBody>> before = thread.resumedBodies;
    thread.resumedBodies = bodies;
    return () -> thread.resumedBodies = before;
  }

  /** Returns the open transactions that the body's work is part of. It may have begun some. */
  public List<Transaction> exit() {
    thread.body = enclosing;
    running = false;
    List<Transaction> open = OpenTransactions.of(thread);
    if (open.isEmpty()
        && connections.isEmpty()
        && branches.isEmpty()
        && thread.transactions.isEmpty()) {
      return open;
    }
    open.removeIf(transaction -> !transaction.isJoinedAutomatically());
    boolean inSpring = open.stream().anyMatch(SpringTransaction.class::isInstance);
    if (!OpenTransactions.includesJta(open)) {
      // Inside a Spring transaction, a connection that was only read may be a suspended one's.
      List<Transaction> written = uncommittedConnections(!inSpring);
      open.addAll(OrmTransaction.withWorkToCommit(thread, !written.isEmpty()));
      open.addAll(written);
      branches.stream().filter(branch -> !branch.hasEnded()).forEach(open::add);
    }
    if (enclosing != null) {
      connections.forEach(enclosing::used);
      branches.forEach(enclosing::used);
    }
    branches = Collections.emptySet();
    connections = Collections.emptyMap();
    for (Transaction transaction : open) {
      if (transaction instanceof LocalTransaction) {
        // Finding the caller is slow, and a connection under Spring is not left open.
        ((LocalTransaction) transaction).keepLocksOf(this, !inSpring);
      }
    }
    return open;
  }

  private List<Transaction> uncommittedConnections(boolean readsCount) {
    List<Transaction> uncommitted = new ArrayList<>(1);
    connections.replaceAll((connection, wrote) -> connection.findHiddenWrites() || wrote);
    connections.forEach(
        (connection, wrote) -> {
          if ((wrote || readsCount) && connection.awaitsCommit()) {
            uncommitted.add(connection);
          }
        });
    return uncommitted;
  }

  void used(JdbcConnection connection, boolean wrote) {
    if (connections.isEmpty()) {
      connections = new LinkedHashMap<>();
    }
    connections.merge(connection, wrote, Boolean::logicalOr);
  }

  void used(XaBranch branch) {
    // A body that runs for days may use any number of branches.
    branches.removeIf(XaBranch::hasEnded);
    if (branches.isEmpty()) {
      branches = new LinkedHashSet<>();
    }
    branches.add(branch);
  }

  /** The calls of this body, if there is one, and of those around it, that still hold locks. */
  static List<CallWithLocks> callsHoldingLocks(@Nullable LockedBody innermost) {
    List<CallWithLocks> calls = new ArrayList<>(0);
    for (LockedBody body = innermost; body != null; body = body.enclosing) {
      if (body.call.holdsLocks()) {
        calls.add(body.call);
      }
    }
    return calls;
  }

  void forget(JdbcConnection connection) {
    if (!connections.isEmpty()) {
      connections.remove(connection);
    }
  }

  /** This body or the nearest one around it that must see current data, or null. */
  @Nullable LockedBody nearestNeedingFreshData() {
    if (call.protectsReads()) {
      return this;
    }
    return enclosing == null ? null : enclosing.nearestNeedingFreshData();
  }

  /** When the newest of the locks around the body was acquired. Earlier reads may be stale. */
  long lockTime() {
    if (lockTime == BEFORE_ANY_LOCK) {
      lockTime = Math.max(call.lockTime(), enclosing == null ? lockTime : enclosing.lockTime());
    }
    return lockTime;
  }

  /** Asks the call's transaction to keep the call, which a check before the commit may name. */
  void keepForCommit() {
    neededForCommit = true;
    rememberStack();
  }

  public boolean isNeededForCommit() {
    return neededForCommit;
  }

  /** Must be called while the body runs, if its caller may have to be named afterwards. */
  CallStack rememberStack() {
    CallStack known = stack;
    if (known == null) {
      known = CallStack.capture();
      stack = known;
    }
    return known;
  }

  /** The end of a sentence about a transaction that this body has worked in. */
  String describeCaller() {
    String locked = call.methodName();
    Optional<String> caller = stack == null ? Optional.empty() : stack.callerOf(locked);
    return ", in which " + caller.map(name -> name + " called ").orElse("a call ran ") + locked;
  }

  boolean isRunning() {
    return running;
  }

  void warnOfEarlierReads() {
    call.warnOfEarlierReads(methodToLockInstead());
  }

  RuntimeException staleReadError(String whatChanged) {
    return call.staleReadError(whatChanged, methodToLockInstead());
  }

  /** Returns the error to throw. An application that catches it still cannot commit. */
  RuntimeException refuseCommit(String whatChanged) {
    RuntimeException error = staleReadError(whatChanged);
    call.refuseCommit(error);
    if (running) {
      // The call joins an ORM's transaction only when its body returns.
      OrmTransaction.refuseCommits(thread, error);
    }
    return error;
  }

  private String methodToLockInstead() {
    String locked = call.methodName();
    String simpleName = locked.substring(locked.indexOf('#'));
    return Optional.ofNullable(TransactionSources.currentOfSpring())
        .flatMap(Transaction::beginningMethod)
        .filter(beginner -> !beginner.endsWith(simpleName))
        .orElseGet(() -> rememberStack().callerOf(locked).orElse(UNKNOWN_CALLER));
  }
}
