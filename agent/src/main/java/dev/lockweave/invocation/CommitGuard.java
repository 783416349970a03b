package dev.lockweave.invocation;

import dev.lockweave.lock.FutureWaits;
import dev.lockweave.lock.HeldLock;
import dev.lockweave.transaction.OpenTransactions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps a transaction that was begun inside a locked call from committing without the lock. */
public final class CommitGuard {
  /** Null between calls, so that no thread pins the agent or an application. */
  private static final ThreadLocal<@Nullable LockedCall> INNERMOST = new ThreadLocal<>();

  private CommitGuard() {}

  /** To be called before each commit. Throws if a call running on this thread has lost its lock. */
  public static void check() {
    LockedCall innermost = INNERMOST.get();
    if (innermost == null || OpenTransactions.ofThread().isEmpty()) {
      return;
    }
    List<LockedCall> running = new ArrayList<>();
    for (LockedCall call = innermost; call != null; call = call.enclosing()) {
      running.add(call);
    }
    FutureWaits.until(confirm(running));
    running.forEach(LockedCall::veto);
  }

  /** Asks the store, because this node may not have heard of a loss yet. */
  static CompletableFuture<?> confirm(List<LockedCall> calls) {
    return HeldLock.confirmAll(
        calls.stream()
            .flatMap(call -> call.needs.stream())
            .filter(Need::guardsCommit)
            .flatMap(need -> need.holds.stream()));
  }

  /** Returns the call around this one, which is to be given to {@link #leave}. */
  static @Nullable LockedCall enter(LockedCall call) {
    LockedCall enclosing = INNERMOST.get();
    INNERMOST.set(call);
    return enclosing;
  }

  static void leave(@Nullable LockedCall enclosing) {
    INNERMOST.set(enclosing);
  }
}
