package dev.lockweave.async;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.lockweave.async.FutureStage.Progress;
import dev.lockweave.async.FutureStage.StageKind;
import dev.lockweave.host.Log;
import dev.lockweave.host.LogThrottle;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The work that goes on behind a method's future after that has completed, as by a time-out. */
final class RemainingWork {
  /** A reply that is lost must not keep a lock for ever. */
  private static final long MAX_WAIT_FOR_INPUT = MINUTES.toNanos(1);

  private static final LogThrottle WARNINGS = new LogThrottle(Duration.ofMinutes(1));

  /** The running actions go on recording for as long as this refers to their recorder. */
  private final StageRecorder recorder;

  private final CompletableFuture<?> result;
  private final Class<?> owner;
  private final String method;

  /** After a time-out or a cancellation, everything behind the future counts. */
  private final boolean isGivenUp;

  private final @Nullable PossibleRunners lambdaRunners;
  private final DroppedHandleCheck droppedTaskCheck;
  private long lastRunningAt = System.nanoTime();

  private RemainingWork(
      StageRecorder recorder,
      CompletableFuture<?> result,
      @Nullable Throwable error,
      Class<?> owner,
      String method) {
    this.recorder = recorder;
    this.result = result;
    this.owner = owner;
    this.method = method;
    Set<FutureStage> stages = visitStages(true, (stage, progress) -> {});
    this.isGivenUp =
        FutureStage.isTimeOutOrCancellation(error)
            || stages.stream().anyMatch(FutureStage::hasTimedOut);
    this.lambdaRunners =
        isGivenUp && stages.stream().anyMatch(stage -> stage.kind == StageKind.UNSEEN)
            ? runnersOfLambdas()
            : null;
    this.droppedTaskCheck = new DroppedHandleCheck(owner.getName());
  }

  /**
   * To be called on the thread that has just completed the result of the given method.
   *
   * @return null if no work remains
   */
  static @Nullable RemainingWork behind(
      CompletableFuture<?> result,
      @Nullable Throwable error,
      StageRecorder recorder,
      Class<?> owner,
      String method) {
    RemainingWork work = new RemainingWork(recorder, result, error, owner, method);
    return work.lambdaRunners != null || work.progress() != Progress.ENDED ? work : null;
  }

  /** For one thread at a time. {@code now} is a {@link System#nanoTime}. */
  boolean hasEnded(long now) {
    Progress progress = progress();
    if (progress == Progress.RUNNING || (lambdaRunners != null && lambdaRunners.anyLeft())) {
      lastRunningAt = now;
      return false;
    } else if (progress == Progress.ENDED) {
      return true;
    } else if (now - lastRunningAt < MAX_WAIT_FOR_INPUT) {
      return false;
    } else if (progress == Progress.QUEUED) {
      // Its executor may have discarded it, which only a garbage collection shows.
      droppedTaskCheck.runIfDue();
      return false;
    }
    WARNINGS.log(
        Log::warn,
        () ->
            owner.getName()
                + '#'
                + method
                + " timed out or was cancelled, and a future that it waited for has not completed a"
                + " minute later. Its lock is released, so a late answer is handled without it.");
    return true;
  }

  private Progress progress() {
    Progress[] most = {Progress.ENDED};
    visitStages(
        isGivenUp,
        (stage, progress) -> {
          // An action that completes the future by hand says that its work is done.
          boolean counts =
              progress.compareTo(most[0]) > 0
                  && !stage.runsOnCurrentThread()
                  && (isGivenUp || progress != Progress.AWAITS_INPUT);
          most[0] = counts ? progress : most[0];
        });
    return most[0];
  }

  /**
   * Visits and returns the result's stage and those that it waits for.
   *
   * @param includesLosers whether to go behind an {@code anyOf} or the like, whose slower input is
   *     often just a timer
   */
  private Set<FutureStage> visitStages(
      boolean includesLosers, BiConsumer<FutureStage, Progress> visitor) {
    Set<FutureStage> seen = new HashSet<>();
    Deque<FutureStage> pending = new ArrayDeque<>();
    for (FutureStage stage = recorder.stageOf(result); stage != null; stage = pending.poll()) {
      if (seen.add(stage)) {
        // The progress is read first, because an action adds an input just before it ends.
        visitor.accept(stage, stage.progress());
        if (includesLosers || stage.kind != StageKind.AFTER_ANY_INPUT) {
          pending.addAll(stage.inputs());
        }
      }
    }
    return seen;
  }

  /** For a future that is completed by hand, the method's lambdas stand for the work. */
  private @Nullable PossibleRunners runnersOfLambdas() {
    String className = owner.getName();
    String javaLambda = "lambda$" + method + '$';
    String kotlinLambda = method + "$lambda";
    PossibleRunners runners =
        new PossibleRunners(
            frame ->
                frame.getClassName().equals(className)
                    && (frame.getMethodName().startsWith(javaLambda)
                        || frame.getMethodName().startsWith(kotlinLambda)));
    return runners.search() ? runners : null;
  }
}
