package dev.lockweave.discovery.trace;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows the watched calls that one thread is inside, and begins and ends its traces. Only that
 * thread calls it, except for the methods that submit a trace which it has left behind.
 */
@SuppressWarnings("ReferenceEquality")
final class CallTracker {
  /** A call that runs for long, such as a batch job, is recorded in parts of about this size. */
  private static final int STATEMENTS_PER_PART = 128;

  /** After these, a method's arguments are not read until it has run SQL again. */
  private static final int MAX_CALLS_WITHOUT_SQL = 5_000;

  private static final int UNITS_PER_CALL = 4;
  private static final int UNITS_PER_STACK_TRACE = 200;

  private final TraceCollector collector;
  private final Runnable onTraceLeft;

  /** A trace whose outermost call has returned before its commit, where an ORM may still write. */
  private final AtomicReference<@Nullable SqlTrace> awaitingCommit = new AtomicReference<>();

  private @Nullable SqlTrace seenAwaitingCommit;

  /** Null outside a watched call, and inside one that is not sampled. */
  private @Nullable SqlTrace trace;

  private @Nullable MethodCall currentCall;
  private @Nullable MethodCall lastReturnedCall;
  private int statementsInPart;
  private boolean mayBeInTransaction;

  /**
   * @param onTraceLeft runs before another thread can take a trace, which must not change after
   *     that
   */
  CallTracker(TraceCollector collector, Runnable onTraceLeft) {
    this.collector = collector;
    this.onTraceLeft = onTraceLeft;
  }

  /** The trace of the call that is running, if that is sampled. */
  @Nullable SqlTrace trace() {
    return trace;
  }

  /** Whether the thread is inside a call that is not sampled, which must cost next to nothing. */
  boolean isSkipping() {
    return trace == null && currentCall != null;
  }

  boolean isRecording() {
    return trace != null || (currentCall == null && awaitingCommit.get() != null);
  }

  /** True also where a long call that is not sampled may be about to get a part that is. */
  boolean needsTransactionState() {
    return isRecording()
        || (statementsInPart >= STATEMENTS_PER_PART
            && currentCall != null
            && currentCall.outermostMethod().budget.isLeft());
  }

  MethodCall methodEntered(WatchedMethod method, @Nullable Object self, @Nullable Object[] args) {
    if (currentCall == null) {
      submitAwaitingCommit();
      startTrace(method);
    } else if (statementsInPart >= STATEMENTS_PER_PART && !mayBeInTransaction) {
      // Never inside a transaction, whose earlier statements may have locked the rows.
      WatchedMethod outermost = currentCall.outermostMethod();
      submit(stopTrace());
      startTrace(outermost);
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

  void statementRan(boolean mayBeInTransaction) {
    this.mayBeInTransaction = mayBeInTransaction;
    statementsInPart = Math.min(statementsInPart + 1, STATEMENTS_PER_PART);
    collector.statementRan(currentCall != null || awaitingCommit.get() != null);
  }

  /**
   * Runs the action on the open trace, or on the one that awaits its commit, if there is either.
   */
  void withTrace(Consumer<SqlTrace> action) {
    if (trace != null) {
      action.accept(trace);
      return;
    }
    SqlTrace waiting = awaitingCommit.getAndSet(null);
    if (waiting != null) {
      try {
        action.accept(waiting);
      } finally {
        onTraceLeft.run();
        awaitingCommit.set(waiting);
      }
    }
  }

  /**
   * An ORM writes at the commit, which the proxy of a transactional method runs after the method
   * has returned. Such a write belongs to that method, and not to its caller.
   */
  @Nullable MethodCall responsibleCall(SqlTrace into, boolean isQuery) {
    MethodCall returned = lastReturnedCall;
    if (returned == null
        || returned.caller != currentCall
        || isQuery
        || !into.hasOpenTransaction()) {
      return currentCall;
    }
    if (into.reserve(UNITS_PER_STACK_TRACE)) {
      into.release(UNITS_PER_STACK_TRACE);
      if (returned.isProxyOnStack()) {
        return returned;
      }
    }
    lastReturnedCall = null;
    return currentCall;
  }

  void transactionEnded(Object connection) {
    mayBeInTransaction = false;
    if (trace != null) {
      trace.endTransactionOf(connection);
    } else if (awaitingCommit.get() != null) {
      SqlTrace waiting = awaitingCommit.getAndSet(null);
      onTraceLeft.run();
      if (waiting != null) {
        waiting.endTransactionOf(connection);
      }
      submitOrAwaitCommit(waiting);
    }
  }

  private void startTrace(WatchedMethod outermost) {
    statementsInPart = 0;
    mayBeInTransaction = false;
    lastReturnedCall = null;
    trace = collector.startTrace(outermost);
  }

  private @Nullable SqlTrace stopTrace() {
    SqlTrace stopped = trace;
    if (stopped != null) {
      trace = null;
      onTraceLeft.run();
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

  void submitUnfinished() {
    submitAwaitingCommit();
    submit(trace);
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
}
