package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lockweave.DistributedLock;
import dev.lockweave.LockBusyException;
import dev.lockweave.LockLostException;
import dev.lockweave.PreventRepeat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Methods that return a future. */
class FutureCases extends LockCases {
  private final CompletableFuture<String> work = new CompletableFuture<>();

  @DistributedLock(name = "k", key = "id", waitTime = "0")
  private CompletableFuture<String> completable(String id, CompletableFuture<String> work) {
    return work;
  }

  @DistributedLock(name = "k", key = "id", waitTime = "0", onBusy = "skip")
  private CompletionStage<String> stage(String id, CompletionStage<String> work) {
    return work;
  }

  @DistributedLock(name = "k", key = "id", waitTime = "0")
  private Future<String> plain(String id, Future<String> work) {
    return work;
  }

  @DistributedLock(name = "k", key = "id")
  private FutureTask<String> task(String id, FutureTask<String> work) {
    return work;
  }

  @DistributedLock(name = "k", key = "id", onLost = "throw")
  private CompletableFuture<String> throwingOnLoss(String id) {
    return work;
  }

  @DistributedLock(name = "k", key = "id", release = "on-return")
  private CompletableFuture<String> releasedOnReturn(String id) {
    return work;
  }

  @DistributedLock(name = "k", key = "id", mode = "observe")
  private CompletableFuture<String> observed(String id) {
    return work;
  }

  @PreventRepeat(name = "order", key = "id", window = "1h")
  private CompletableFuture<String> order(String id, CompletableFuture<String> work) {
    return work;
  }

  @Test
  void theCallerSeesTheResultOnlyAfterTheRelease() {
    CompletableFuture<String> seen = completable(id, work).thenApply(value -> value + isHeld());
    assertThat(isHeld()).isTrue();
    work.complete("held: ");
    assertThat(seen.join()).isEqualTo("held: false");
  }

  @Test
  void aFailureReleasesTheLockAndReachesTheCaller() {
    IOException own = new IOException();
    CompletableFuture<Throwable> seen = completable(id, work).handle((value, error) -> error);
    work.completeExceptionally(own);
    assertThat(seen.join()).isSameAs(own);
    assertThat(isHeld()).isFalse();
  }

  @Test
  void aFutureThatIsDoneIsReturnedAsItIs() {
    work.complete("done");
    assertThat(completable(id, work)).isSameAs(work);
    assertThat(isHeld()).isFalse();
  }

  @Test
  void nothingThatTheCallerDoesToItsFutureReleasesTheLock() {
    List<Consumer<CompletableFuture<String>>> interferences =
        Arrays.asList(
            future -> future.cancel(true),
            future -> future.complete("early"),
            future -> future.completeExceptionally(new TimeoutException()));
    for (Consumer<CompletableFuture<String>> interference : interferences) {
      CompletableFuture<String> running = new CompletableFuture<>();
      interference.accept(completable(id, running));
      assertThat(running).isNotDone();
      assertThatThrownBy(() -> completable(id, work)).isInstanceOf(LockBusyException.class);
      running.complete("done");
      awaitFree();
    }
  }

  @Test
  void twoCallsBegunOnOneThreadExcludeEachOther() {
    CompletionStage<String> first = stage(id, work);
    CompletableFuture<String> skipped = stage(id, new CompletableFuture<>()).toCompletableFuture();
    assertThat(skipped).isCompletedWithValue(null);
    work.complete("first");
    CompletionStage<String> second = CompletableFuture.completedFuture("second");
    assertThat(first.thenCompose(done -> stage(id, second)).toCompletableFuture().join())
        .isEqualTo("second");
  }

  @Test
  void callbacksMayBlockForEachOtherAndSeeTheApplicationsClassLoader() throws Exception {
    CountDownLatch all = new CountDownLatch(20);
    List<CompletableFuture<ClassLoader>> seen = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      CompletableFuture<String> own = new CompletableFuture<>();
      String next = id + "-next-" + i;
      seen.add(
          completable(id + i, own)
              .thenApply(
                  value -> {
                    // This would never return on the store's thread.
                    completable(next, CompletableFuture.completedFuture(value));
                    all.countDown();
                    await().until(() -> all.getCount() == 0);
                    return Thread.currentThread().getContextClassLoader();
                  }));
      // On a thread of its own, since a callback stays there if the release is done in time.
      new Thread(() -> own.complete("done")).start();
    }
    for (CompletableFuture<ClassLoader> loader : seen) {
      assertThat(loader.get()).isSameAs(getClass().getClassLoader());
    }
  }

  @Test
  void aPlainFutureHoldsTheLockUntilItIsDone() throws Exception {
    FutureTask<String> task = new FutureTask<>(() -> "done");
    Future<String> result = plain(id, task);
    assertThatThrownBy(() -> result.get(1, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    assertThat(result.isDone()).isFalse();
    assertThatThrownBy(() -> plain(id, task)).isInstanceOf(LockBusyException.class);
    task.run();
    assertThat(result.get()).isEqualTo("done");
    assertThat(isHeld()).isFalse();
  }

  @Test
  void aPlainFuturePassesOnItsFailureAndItsCancel() {
    FutureTask<String> failing = new FutureTask<>(() -> "" + 1 / Integer.parseInt("0"));
    Future<String> failed = plain(id, failing);
    failing.run();
    assertThatThrownBy(failed::get).hasCauseInstanceOf(ArithmeticException.class);

    FutureTask<String> queued = new FutureTask<>(() -> "done");
    Future<String> cancelled = plain(id, queued);
    assertThat(cancelled.cancel(false)).isTrue();
    assertThat(queued.isCancelled() && cancelled.isCancelled() && cancelled.isDone()).isTrue();
    assertThatThrownBy(cancelled::get).isInstanceOf(CancellationException.class);
    assertThat(isHeld()).isFalse();
  }

  @Test
  void aFutureThatNobodyWaitsForIsPolled() {
    FutureTask<String> task = new FutureTask<>(() -> "done");
    assertThat(task(id, task)).isSameAs(task);
    assertThat(isHeld()).isTrue();
    task.run();
    awaitFree();
  }

  @Test
  void pollingSurvivesAnError() {
    AtomicInteger polls = new AtomicInteger();
    FutureTask<String> task =
        new FutureTask<String>(() -> "done") {
          @Override
          public boolean isDone() {
            if (polls.incrementAndGet() == 2) {
              throw new OutOfMemoryError();
            }
            return super.isDone();
          }
        };
    task(id, task);
    assertThat(isHeld()).isTrue();
    task.run();
    awaitFree();
  }

  @Test
  void aStageThatTakesNoCallbackIsPolled() {
    CompletableFuture<String> rejectsCallbacks =
        new CompletableFuture<String>() {
          @Override
          public CompletableFuture<String> whenComplete(
              java.util.function.BiConsumer<? super String, ? super Throwable> action) {
            throw new UnsupportedOperationException();
          }
        };
    assertThat(completable(id, rejectsCallbacks) == rejectsCallbacks).isTrue();
    assertThat(isHeld()).isTrue();
    rejectsCallbacks.complete("done");
    awaitFree();
  }

  @Test
  void aLossFailsTheFutureOnlyIfTheRuleSaysSo() {
    CompletableFuture<String> lenientWork = new CompletableFuture<>();
    CompletableFuture<String> lenient = completable(id, lenientWork);
    deleteLock();
    lenientWork.complete("stands");
    assertThat(lenient.join()).isEqualTo("stands");

    CompletableFuture<String> throwingOnLoss = throwingOnLoss(id);
    deleteLock();
    work.complete("done");
    assertThatThrownBy(throwingOnLoss::join).hasCauseInstanceOf(LockLostException.class);
  }

  @Test
  void releaseOnReturnAndObserveLeaveTheFutureAlone() {
    assertThat(releasedOnReturn(id)).isSameAs(work);
    assertThat(isHeld()).isFalse();
    assertThat(observed(id)).isSameAs(work);
    work.complete("done");
  }

  @Test
  void aFailedFutureFreesADedupe() {
    CompletableFuture<String> failed = order(id, work);
    work.completeExceptionally(new IOException());
    assertThatThrownBy(failed::join).hasCauseInstanceOf(IOException.class);
    order(id, work.exceptionally(failure -> "retried"));
    assertThatThrownBy(() -> order(id, work)).isInstanceOf(LockBusyException.class);
  }
}
