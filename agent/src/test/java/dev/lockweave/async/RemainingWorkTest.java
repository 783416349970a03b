package dev.lockweave.async;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.async.FutureStage.Progress;
import dev.lockweave.async.FutureStage.StageKind;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** The limits on how long a lock waits for a stage that has not begun. */
class RemainingWorkTest {
  private final StageRecorder recorder = new StageRecorder();
  private final CompletableFuture<String> input = new CompletableFuture<>();
  private final FutureStage stage =
      new FutureStage(StageKind.AFTER_ALL_INPUTS, List.of(recorder.stageOf(input)), true);
  private CompletableFuture<String> future = new CompletableFuture<>();
  private final RemainingWork work = timeOutAfterTheStage();
  private final long later = System.nanoTime() + MINUTES.toNanos(2);

  private RemainingWork timeOutAfterTheStage() {
    recorder.add(future, stage);
    CompletableFuture<String> result = new CompletableFuture<>();
    recorder.addStandIn(result, future);
    return RemainingWork.behind(result, new TimeoutException(), recorder, getClass(), "locked");
  }

  @Test
  void anAnswerThatNeverComesIsGivenUp() {
    assertThat(work.hasEnded(later - MINUTES.toNanos(2))).isFalse();
    assertThat(work.hasEnded(later)).isTrue();
  }

  @Test
  void aQueuedTaskCountsUntilItsExecutorHasDiscardedIt() {
    input.complete("ready");
    assertThat(work.hasEnded(later)).isFalse();

    future = null;
    await()
        .until(
            () -> {
              System.gc();
              return work.hasEnded(later);
            });
  }

  @Test
  void anActionThatWasCountedAsCalledOffDoesNotBegin() {
    future.cancel(false);
    assertThat(stage.progress()).isEqualTo(Progress.ENDED);
    assertThat(stage.beginAction(null)).isFalse();
  }
}
