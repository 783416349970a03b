package dev.lockweave.lock;

import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.LockType;
import dev.lockweave.store.NodeIdentity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One node's locks, on a store that other test nodes share. */
final class TestNode implements AutoCloseable {
  static final long FOREVER = Duration.ofDays(1).toNanos();

  final ControllableStore store;
  final LockManager locks;
  private final LockTimer timer = new LockTimer();

  TestNode(LockStore shared, String name) {
    this(shared, name, Duration.ofMinutes(5));
  }

  TestNode(LockStore shared, String name, Duration storeTimeout) {
    store = new ControllableStore(shared);
    NodeIdentity node = new NodeIdentity(name, name, "1");
    locks = new LockManager(store, storeTimeout, timer, CompletableFuture.completedFuture(node));
  }

  TestNode warm() {
    store.warmUp.complete(null);
    return this;
  }

  static LockSpec spec(LockType type) {
    return spec(type, 60_000, true);
  }

  static LockSpec spec(LockType type, long leaseMillis, boolean renewed) {
    long window = type.hasWindow() ? 600_000 : 0;
    return LockSpec.builder(
            "rule", new ClaimTerms(type, leaseMillis, renewed, 3, window), new LockMetrics())
        .build();
  }

  /** A builder with the terms and the metrics of {@code spec}. */
  static LockSpec.Builder like(LockSpec spec) {
    return LockSpec.builder(spec.name, spec.terms, spec.metrics);
  }

  /** A call by this thread, through the one interception point of the one method. */
  Call call(LockSpec spec, long waitNanos, String... keys) {
    InterceptionPoint point = InterceptionPoint.atBody("method", TestNode.class);
    return call(spec, List.of(keys), LockOwner.ofCurrentThread(), point, waitNanos);
  }

  Call call(
      LockSpec spec, List<String> keys, LockOwner owner, InterceptionPoint point, long waitNanos) {
    return new Call(spec, keys, owner, point, waitNanos);
  }

  HeldLock take(LockSpec spec, String key) {
    return call(spec, 0, key).await().get(0);
  }

  /** A call that has begun on a thread of its own, so that it re-enters nothing. */
  CompletableFuture<List<HeldLock>> elsewhere(LockSpec spec, long waitNanos, String... keys) {
    return CompletableFuture.supplyAsync(
            () -> call(spec, waitNanos, keys).start(),
            task -> new Thread(task, "elsewhere").start())
        .join();
  }

  /** Begins an observed call. Empty if it goes unchecked. */
  Optional<HeldLock> observe(LockSpec spec, String key, LockOwner owner) {
    List<HeldLock> held = new ArrayList<>();
    InterceptionPoint point = InterceptionPoint.atBody("method", TestNode.class);
    locks.observe(
        spec, key, locks.newWait(spec, owner, point, held), spec.metrics.observed("method"));
    return held.stream().findAny();
  }

  /** Runs the calls while the timer's thread is kept busy, so that it gets them as one batch. */
  void inOneBatch(Runnable calls) {
    var blocking = new CompletableFuture<Void>();
    var done = new CompletableFuture<Void>();
    timer.after(
        0,
        () -> {
          blocking.complete(null);
          done.join();
        });
    blocking.join();
    try {
      calls.run();
    } finally {
      done.complete(null);
    }
  }

  @Override
  public void close() {
    timer.close();
  }

  /** A call that has asked for its keys. Like a real one, it releases them all if it is refused. */
  final class Call {
    private final List<HeldLock> held = new ArrayList<>();
    private final LockWait wait;
    private final CompletableFuture<?> acquired;

    private Call(
        LockSpec spec,
        List<String> keys,
        LockOwner owner,
        InterceptionPoint point,
        long waitNanos) {
      LockSpec limit = like(spec).waitAtMost(Duration.ofNanos(waitNanos)).build();
      wait = locks.newWait(limit, owner, point, held);
      acquired = locks.acquire(spec, keys, wait);
    }

    List<HeldLock> await() {
      try {
        wait.await(acquired);
        return held;
      } catch (RuntimeException refused) {
        locks.awaitStore(releaseAll());
        throw refused;
      }
    }

    CompletableFuture<List<HeldLock>> start() {
      return wait.awaitAsync(acquired)
          .whenComplete(
              (done, refused) -> {
                if (refused != null) {
                  releaseAll();
                }
              })
          .thenApply(done -> held);
    }

    void stopWaiting() {
      wait.stopWaiting();
    }

    private CompletableFuture<?> releaseAll() {
      return FutureWaits.allOf(
          held.stream().map(lock -> lock.release(CallOutcome.NEVER_RAN)).toList());
    }
  }
}
