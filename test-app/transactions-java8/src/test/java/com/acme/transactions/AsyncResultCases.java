package com.acme.transactions;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lockweave.DistributedLock;
import dev.lockweave.LockBusyException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Results that the declared type does not show, cancelled tasks, and the threads of callbacks. */
class AsyncResultCases extends LockCases {
  private final ExecutorService pool = Executors.newFixedThreadPool(2);
  private final CountDownLatch started = new CountDownLatch(1);
  private final Semaphore mayEnd = new Semaphore(0);
  private final Runnable task =
      () -> {
        started.countDown();
        mayEnd.acquireUninterruptibly();
      };

  @AfterEach
  void stop() {
    mayEnd.release();
    pool.shutdown();
  }

  @DistributedLock(name = "k", key = "id", waitTime = "0")
  private <T> T untyped(String id, Supplier<T> body) {
    return body.get();
  }

  @DistributedLock(name = "k", key = "id", waitTime = "0")
  private Future<?> submit(String id, Supplier<Future<?>> body) {
    return body.get();
  }

  @DistributedLock(name = "k", key = "id", waitTime = "60s")
  private CompletableFuture<String> completable(
      String id, Supplier<CompletableFuture<String>> body) {
    return body.get();
  }

  @Test
  void aFutureIsFollowedWhateverIsDeclared() {
    CompletableFuture<String> work = new CompletableFuture<>();
    CompletableFuture<Boolean> heldAtTheEnd = untyped(id, () -> work).thenApply(value -> isHeld());
    assertThat(isHeld()).isTrue();
    work.complete("done");
    assertThat(heldAtTheEnd.join()).isFalse();
  }

  @Test
  void anUndeclaredFutureKeepsItsClass() {
    FutureTask<String> work = new FutureTask<>(() -> "done");
    assertThat(untyped(id, () -> work)).isSameAs(work);
    assertThat(isHeld()).isTrue();
    work.run();
    awaitFree();
  }

  @Test
  void aCallableIsAPlainValueOutsideARequest() {
    untyped(id, () -> (Callable<String>) () -> "never called");
    assertThat(isHeld()).isFalse();
  }

  @Test
  void aCancelledTaskKeepsItsLockUntilItHasEnded() throws Exception {
    assertHeldUntilTheTaskEnds(submit(id, () -> pool.submit(task)));
  }

  @Test
  void soDoesOneThatTheCallerGetsAsItIs() throws Exception {
    assertHeldUntilTheTaskEnds(untyped(id, () -> pool.submit(task)));
  }

  @Test
  void soDoesAForkJoinTask() throws Exception {
    assertHeldUntilTheTaskEnds(submit(id, () -> ForkJoinPool.commonPool().submit(task)));
  }

  @DistributedLock(name = "k", key = "id", waitTime = "0")
  private CompletableFuture<Void> withTimeOut(String id, CompletableFuture<?> timer) {
    CompletableFuture<Void> work = CompletableFuture.runAsync(() -> task.run(), pool);
    // This is what orTimeout does from Java 9 on.
    timer.thenRun(() -> work.completeExceptionally(new TimeoutException()));
    return work;
  }

  @Test
  void theMethodsOwnTimeOutReachesTheCallerAtOnceAndTheLockWaitsForTheWork() throws Exception {
    CompletableFuture<Boolean> timer = new CompletableFuture<>();
    CompletableFuture<Void> result = withTimeOut(id, timer);
    started.await();

    timer.complete(true);

    assertThatThrownBy(result::join).hasCauseInstanceOf(TimeoutException.class);
    assertThat(isHeld()).isTrue();
    await().during(Duration.ofMillis(300)).until(this::isHeld);
    mayEnd.release();
    awaitFree();
  }

  @Test
  void aHelpersTaskThatLosesARaceWithATimerKeepsTheLock() throws Exception {
    CompletableFuture<String> timer = new CompletableFuture<>();
    CompletableFuture<String> result =
        completable(
            id,
            () -> slowWork().applyToEither(timer, value -> value).exceptionally(late -> "late"));
    started.await();

    timer.completeExceptionally(new TimeoutException());

    assertThat(result.join()).isEqualTo("late");
    assertThat(isHeld()).isTrue();
    await().during(Duration.ofMillis(150)).until(this::isHeld);
    mayEnd.release();
    awaitFree();
  }

  @Test
  void aTimerThatLosesTheRaceKeepsNoLockAndNorDoesATaskThatNobodyWaitsFor() throws Exception {
    CompletableFuture<String> work = new CompletableFuture<>();
    CompletableFuture<String> result =
        completable(
            id,
            () -> {
              CompletableFuture.runAsync(task, pool);
              return work.applyToEither(slowWork(), value -> value);
            });
    started.await();

    work.complete("done");

    assertThat(result.join()).isEqualTo("done");
    awaitFree();
    mayEnd.release();
  }

  private CompletableFuture<String> slowWork() {
    return CompletableFuture.runAsync(task, pool).thenApply(none -> "slow");
  }

  private void assertHeldUntilTheTaskEnds(Future<?> future) throws Exception {
    started.await();
    assertThat(future.cancel(true)).isTrue();
    assertThat(future.isDone()).isTrue();
    assertThatThrownBy(future::get).isInstanceOf(CancellationException.class);
    await().during(Duration.ofMillis(300)).until(this::isHeld);
    assertThatThrownBy(() -> submit(id, () -> null)).isInstanceOf(LockBusyException.class);
    mayEnd.release();
    awaitFree();
  }

  @Test
  void callbacksRunOnThePoolThatDidTheWorkAndItsShutdownWaitsForThem() throws Exception {
    List<String> threads = new CopyOnWriteArrayList<>();
    for (int i = 0; i < 10; i++) {
      CompletableFuture<String> go = new CompletableFuture<>();
      completable(id, () -> go.thenApplyAsync(same -> same, pool))
          .thenAccept(value -> threads.add(Thread.currentThread().getName()));
      go.complete("charged");
    }
    pool.shutdown();
    assertThat(pool.awaitTermination(60, SECONDS)).isTrue();
    assertThat(threads).hasSize(10).allMatch(name -> name.startsWith("pool-"));
  }
}
