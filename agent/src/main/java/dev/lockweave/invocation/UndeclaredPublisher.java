package dev.lockweave.invocation;

import dev.lockweave.async.AsyncWork;
import dev.lockweave.async.CompletionListener;
import dev.lockweave.async.HttpEntities;
import dev.lockweave.async.ReactorPublishers;
import dev.lockweave.lock.FutureWaits;
import dev.lockweave.lock.HeldLock;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockOwner;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A Mono or a Flux from a method that does not declare one, so that its body has run already. The
 * call's locks pass to the first subscription. Any other subscription acquires them anew.
 */
final class UndeclaredPublisher implements AsyncWork {
  /** A publisher may never be subscribed to, and must not keep its locks for ever. */
  private static final Duration FIRST_SUBSCRIPTION_LIMIT = Duration.ofSeconds(10);

  private final PublisherCall laterSubscriptions;
  private final CallLocks locks;
  private final LockManager lockManager;
  private final LockOwner owner = LockOwner.create();
  private final AtomicBoolean locksTaken = new AtomicBoolean();

  UndeclaredPublisher(PublisherCall laterSubscriptions, CallLocks locks, LockManager lockManager) {
    this.lockManager = lockManager;
    this.laterSubscriptions = laterSubscriptions;
    this.locks = locks;
  }

  @Override
  public Object follow(
      CompletionListener listener, @Nullable Object result, Class<?> declaredType) {
    Object publisher = Objects.requireNonNull(HttpEntities.unwrap(result));
    ReactorPublishers reactor = ReactorPublishers.ofInstance(publisher);
    locks.stream().forEach(HeldLock::detachFromThread);
    locks.stream().forEach(lock -> lock.transferTo(owner));
    Future<?> timer =
        lockManager.after(
            FIRST_SUBSCRIPTION_LIMIT,
            () -> {
              if (locksTaken.compareAndSet(false, true)) {
                listener.workEnded(false);
              }
            });
    Object locked =
        reactor.onSubscription(
            locks.target().type,
            context -> {
              timer.cancel(false);
              return locksTaken.compareAndSet(false, true)
                  ? new FirstSubscription(
                      LockedSubscription.underLocks(publisher, owner, locks.body, reactor),
                      listener)
                  : laterSubscriptions.subscribe(() -> publisher, context, reactor);
            });
    return HttpEntities.replace(Objects.requireNonNull(result), locked);
  }

  private static final class FirstSubscription implements ReactorPublishers.Work {
    private final Object publisher;
    private final CompletionListener listener;

    FirstSubscription(Object publisher, CompletionListener listener) {
      this.publisher = publisher;
      this.listener = listener;
    }

    @Override
    public CompletableFuture<?> start() {
      return FutureWaits.DONE;
    }

    @Override
    public Object publisher() {
      return publisher;
    }

    @Override
    public CompletableFuture<?> workEnded(boolean failed) {
      return listener.workEnded(failed);
    }

    @Override
    public void throwIfLost() {
      listener.throwIfLost();
    }
  }
}
