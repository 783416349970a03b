package dev.lockweave.async;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Stands in for a {@link Future} that takes no callback, and so has to be polled. */
final class PolledFuture implements Future<@Nullable Object> {
  private final Future<?> source;
  private final CancelledTask task;
  private final CompletableFuture<@Nullable Object> outcome;
  private final Future<@Nullable Object> afterRelease;

  private PolledFuture(
      Future<?> source,
      CompletableFuture<@Nullable Object> outcome,
      Future<@Nullable Object> afterRelease) {
    this.source = source;
    this.task = new CancelledTask(source);
    this.outcome = outcome;
    this.afterRelease = afterRelease;
  }

  /** Completes {@code outcome} when the work has ended, and answers from {@code afterRelease}. */
  static PolledFuture watch(
      Future<?> source,
      CompletableFuture<@Nullable Object> outcome,
      Future<@Nullable Object> afterRelease) {
    PolledFuture future = new PolledFuture(source, outcome, afterRelease);
    Poller.until(future::poll);
    return future;
  }

  private boolean poll() {
    // Some futures refuse an interrupted thread even when they are done.
    boolean interrupted = Thread.interrupted();
    try {
      if (!outcome.isDone() && source.isDone()) {
        takeResult(source::get);
      }
    } catch (InterruptedException | TimeoutException notNow) {
      interrupted = true;
    } catch (RuntimeException broken) {
      outcome.completeExceptionally(broken);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return outcome.isDone();
  }

  /** Returns false if the future was cancelled and its task has yet to end. */
  private boolean takeResult(ResultGetter getter) throws InterruptedException, TimeoutException {
    try {
      outcome.complete(getter.get());
    } catch (ExecutionException failure) {
      outcome.completeExceptionally(failure.getCause() == null ? failure : failure.getCause());
    } catch (CancellationException cancelled) {
      if (task.mayStillRun()) {
        return false;
      }
      outcome.completeExceptionally(cancelled);
    }
    return true;
  }

  @Override
  public boolean cancel(boolean mayInterrupt) {
    boolean cancelled = source.cancel(mayInterrupt);
    poll();
    return cancelled;
  }

  @Override
  public boolean isCancelled() {
    return source.isCancelled();
  }

  @Override
  public boolean isDone() {
    poll();
    return afterRelease.isDone() || isCancelled();
  }

  @Override
  public @Nullable Object get() throws InterruptedException, ExecutionException {
    try {
      return takeResult(source::get) ? afterRelease.get() : source.get();
    } catch (TimeoutException undeclared) {
      throw new ExecutionException(undeclared);
    }
  }

  @Override
  public @Nullable Object get(long time, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long start = System.nanoTime();
    return takeResult(() -> source.get(time, unit))
        ? afterRelease.get(unit.toNanos(time) - (System.nanoTime() - start), NANOSECONDS)
        : source.get();
  }

  private interface ResultGetter {
    @Nullable Object get() throws InterruptedException, ExecutionException, TimeoutException;
  }
}
