package com.acme.transactions;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.lockweave.DistributedLock;
import dev.lockweave.LockBusyException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.JRE;

/** Calls from fork-join threads, which run other tasks while they wait. */
class ForkJoinCases extends LockCases {
  private static final int DEPOSITS = 20;

  private volatile int balance;

  @DistributedLock(name = "k", key = "id", waitTime = "60s")
  private void locked(String id, Runnable body) {
    body.run();
  }

  @DistributedLock(name = "k", key = "id")
  private CompletableFuture<String> lockedUntil(String id, CompletableFuture<String> work) {
    return work;
  }

  private void deposit(Supplier<CompletableFuture<Integer>> amount) {
    int before = balance;
    balance = before + amount.get().join();
  }

  /** The tasks are forked inside the pool, so they wait in the queue of a thread that runs them. */
  private void runAsSiblings(Runnable task) throws Exception {
    CompletableFuture<CompletableFuture<?>[]> forked = new CompletableFuture<>();
    ForkJoinPool.commonPool()
        .execute(
            () ->
                forked.complete(
                    IntStream.range(0, DEPOSITS)
                        .mapToObj(i -> CompletableFuture.runAsync(task, ForkJoinPool.commonPool()))
                        .toArray(CompletableFuture<?>[]::new)));
    CompletableFuture.allOf(forked.get()).get(30, SECONDS);
  }

  @Test
  void aJoinInTheBodyLetsNoSiblingTaskIn() throws Exception {
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    Supplier<CompletableFuture<Integer>> slowAmount =
        () -> {
          CompletableFuture<Integer> amount = new CompletableFuture<>();
          timer.schedule(() -> amount.complete(1), 10, MILLISECONDS);
          return amount;
        };
    try {
      runAsSiblings(() -> deposit(slowAmount));
      assertThat(balance).as("without the lock").isLessThan(DEPOSITS);
      balance = 0;
      // The last step needs a thread of the pool, whose others all wait for the lock. Java 8's pool
      // can overlook such a step while its threads are blocked, with or without the agent.
      Executor lastStep = JRE.JAVA_8.isCurrentVersion() ? Runnable::run : ForkJoinPool.commonPool();
      runAsSiblings(
          () ->
              locked(
                  id,
                  () -> deposit(() -> slowAmount.get().thenApplyAsync(same -> same, lastStep))));
      assertThat(balance).isEqualTo(DEPOSITS);
    } finally {
      timer.shutdown();
    }
  }

  @Test
  void waitersDoNotStarveThePoolThatTheHoldersFutureNeeds() throws Exception {
    ForkJoinPool pool = new ForkJoinPool(1);
    CompletableFuture<String> go = new CompletableFuture<>();
    try {
      lockedUntil(id, go);
      CountDownLatch started = new CountDownLatch(1);
      Future<?> waiter =
          pool.submit(
              () -> {
                started.countDown();
                pool.execute(() -> go.complete("done"));
                locked(id, () -> {});
              });
      started.await();
      waiter.get(30, SECONDS);
    } finally {
      pool.shutdown();
    }
  }

  @Test
  void aTaskThatTheHoldersThreadPicksUpIsTurnedAwayAtOnce() throws Exception {
    ForkJoinPool pool = new ForkJoinPool(1);
    CompletableFuture<Throwable> ofPickedUpTask = new CompletableFuture<>();
    Runnable body =
        () -> {
          ForkJoinTask.adapt(
                  () -> ofPickedUpTask.complete(catchThrowable(() -> locked(id, () -> {}))))
              .fork();
          ForkJoinTask.helpQuiesce();
          locked(id, () -> balance++);
        };
    try {
      pool.execute(() -> locked(id, body));
      assertThat(ofPickedUpTask.get(30, SECONDS))
          .isInstanceOf(LockBusyException.class)
          .hasMessageContaining("holder's own thread");
      await("the holder's own nested call").until(() -> balance == 1);
    } finally {
      pool.shutdown();
    }
  }

  @Test
  void aTaskThatAHolderOutsideThePoolPicksUpIsTurnedAwayAtOnce() throws Exception {
    ForkJoinPool pool = new ForkJoinPool(1);
    CountDownLatch workerIsBusy = new CountDownLatch(1);
    Semaphore taskHasEnded = new Semaphore(0);
    CompletableFuture<Throwable> ofPickedUpTask = new CompletableFuture<>();
    Runnable occupyWorker =
        () -> {
          workerIsBusy.countDown();
          taskHasEnded.acquireUninterruptibly();
        };
    Runnable body =
        () -> {
          pool.execute(
              () -> {
                ofPickedUpTask.complete(catchThrowable(() -> locked(id, () -> {})));
                taskHasEnded.release();
              });
          pool.awaitQuiescence(30, SECONDS);
        };
    try {
      // The agent weaves the pool's class at the first call on a fork-join thread.
      CompletableFuture.runAsync(() -> locked(id, () -> {}), ForkJoinPool.commonPool()).get();
      pool.execute(occupyWorker);
      workerIsBusy.await();
      locked(id, body);
      assertThat(ofPickedUpTask.get(30, SECONDS))
          .isInstanceOf(LockBusyException.class)
          .hasMessageContaining("holder's own thread");
    } finally {
      taskHasEnded.release();
      pool.shutdown();
    }
  }
}
