package dev.lockweave.invocation;

import dev.lockweave.async.CallbackExecutor;
import dev.lockweave.async.ReactorPublishers;
import dev.lockweave.lock.Attempt;
import dev.lockweave.lock.CallOutcome;
import dev.lockweave.lock.HeldLock;
import dev.lockweave.lock.LockOwner;
import dev.lockweave.transaction.OpenTransactions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One subscriber's way through a put-off call: wait without blocking, run the body, release. */
final class LockedSubscription implements ReactorPublishers.Work {
  /** Under this key a Reactor context has the caller that nested subscriptions re-enter. */
  private static final Object CALLER = LockedSubscription.class;

  /** Set from just before a body is run until it meets its advice. */
  private static final ThreadLocal<@Nullable LockedCall> INVITED = new ThreadLocal<>();

  private final LockedCall call;
  private final MethodBody body;
  private final ReactorPublishers reactor;
  private final List<TransactionLocks> ledgers = new ArrayList<>(0);
  private final LockOwner caller;

  private volatile @Nullable Throwable refusal;
  private volatile boolean ran;
  private volatile CompletableFuture<?> returned = LockedCall.DONE;

  // Guarded by this.
  private boolean over;
  private @Nullable Attempt pending;

  /** The wait or the body's run. A cancel releases nothing until that has ended. */
  private CompletableFuture<?> step = LockedCall.DONE;

  LockedSubscription(
      LockedCall call, MethodBody body, ReactorPublishers reactor, Map<Object, Object> context) {
    this.call = call;
    this.body = body;
    this.reactor = reactor;
    if (call.arrival.joins()) {
      ledgers.addAll(TransactionLocks.of(OpenTransactions.ofSubscriber(context)));
      ledgers.addAll(TransactionLocks.ofThread());
    }
    LockOwner own = LockOwner.current().fork();
    LockOwner outer = (LockOwner) context.get(CALLER);
    caller = TransactionLocks.around(outer == null ? own : own.within(outer), ledgers);
  }

  /** Whether this is the call that a subscription is making, with the locks in hand. */
  @SuppressWarnings("ReferenceEquality") // The application's own equals has no say.
  static boolean isInvited(Invocation arrival) {
    LockedCall call = INVITED.get();
    if (call == null || call.arrival.site != arrival.site || call.arrival.self != arrival.self) {
      return false;
    }
    if (!arrival.isIntercepted()) {
      INVITED.remove();
      if (call.arrival.isIntercepted()) {
        call.enlist(TransactionLocks.ofThread());
      }
    }
    return true;
  }

  @Override
  public CompletableFuture<?> start() {
    CompletableFuture<Boolean> taken = new CompletableFuture<>();
    if (advance(taken, null)) {
      take(0, taken);
    }
    return taken;
  }

  private void take(int first, CompletableFuture<Boolean> taken) {
    try {
      for (int i = first; i < call.needs.size(); i++) {
        Need need = call.needs.get(i);
        Attempt attempt = call.next(need, caller);
        if (attempt != null) {
          int index = i;
          if (!advance(taken, attempt)) {
            attempt.expire();
          }
          CallbackExecutor.after(attempt.start()).thenRun(() -> accept(index, attempt, taken));
          return;
        }
      }
      taken.complete(true);
    } catch (RuntimeException | Error failure) {
      refuse(failure, taken);
    }
  }

  private void accept(int index, Attempt attempt, CompletableFuture<Boolean> taken) {
    try {
      call.needs.get(index).accept(attempt, Attempt::result);
    } catch (RuntimeException | Error failure) {
      refuse(failure, taken);
      return;
    }
    take(index, taken);
  }

  private void refuse(Throwable failure, CompletableFuture<Boolean> taken) {
    refusal = failure;
    CallbackExecutor.after(call.end(CallOutcome.NEVER_RAN)).thenRun(() -> taken.complete(false));
  }

  /** False if the subscriber has gone. */
  private synchronized boolean advance(CompletableFuture<?> next, @Nullable Attempt attempt) {
    if (!over) {
      step = next;
      pending = attempt;
    }
    return !over;
  }

  @Override
  public Object publisher() {
    CompletableFuture<Boolean> running = new CompletableFuture<>();
    try {
      Object publisher = advance(running, null) ? answer() : null;
      return publisher != null ? publisher : reactor.justOrEmpty(null);
    } catch (Throwable failure) {
      return reactor.error(failure);
    } finally {
      running.complete(true);
    }
  }

  private @Nullable Object answer() throws Throwable {
    Invocation arrival = call.arrival;
    Throwable refused = refusal;
    if (refused instanceof Busy) {
      return ((Busy) refused).answer(arrival.self, arrival.args);
    }
    if (refused != null) {
      throw refused;
    }
    call.begin(ledgers);
    ran = true;
    Runnable takeBack = caller.lendToThread();
    INVITED.set(call);
    Object publisher;
    try {
      publisher = body.run(arrival.self, arrival.args);
    } finally {
      INVITED.remove();
      takeBack.run();
      call.leaveThread();
    }
    returned = call.returned(HeldLock::leaveThread);
    Objects.requireNonNull(publisher, () -> arrival.site.target + " returned null");
    return reactor.withContext(publisher, CALLER, caller);
  }

  @Override
  public CompletableFuture<?> ended(boolean failed) {
    CompletableFuture<?> last;
    Attempt waiting;
    synchronized (this) {
      over = true;
      last = step;
      waiting = pending;
    }
    if (waiting != null) {
      waiting.expire();
    }
    return last.thenCompose(
        done ->
            CompletableFuture.allOf(
                returned, ran ? call.ended(failed) : call.end(CallOutcome.NEVER_RAN)));
  }

  @Override
  public void check() {
    if (ran) {
      call.check();
    }
  }
}
