package dev.lockweave.async;

import dev.lockweave.host.DaemonThreads;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Stands in for a {@link Future} that takes no callback, and so has to be asked. */
final class PolledFuture implements Future<@Nullable Object> {
  private static final long LONGEST_PAUSE_MILLIS = 100;

  /** Not the thread that renews leases: {@code isDone} is the application's code. */
  private static final ScheduledThreadPoolExecutor POLLER =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.named("futures"));

  static {
    POLLER.setKeepAliveTime(CallbackExecutor.IDLE_SECONDS, TimeUnit.SECONDS);
    POLLER.allowCoreThreadTimeOut(true);
  }

  private final Future<?> source;
  private final CompletableFuture<@Nullable Object> outcome;
  private final Future<@Nullable Object> shown;

  private PolledFuture(
      Future<?> source,
      CompletableFuture<@Nullable Object> outcome,
      Future<@Nullable Object> shown) {
    this.source = source;
    this.outcome = outcome;
    this.shown = shown;
  }

  /** Completes {@code outcome} as the source does, and answers callers from {@code shown}. */
  static PolledFuture watch(
      Future<?> source,
      CompletableFuture<@Nullable Object> outcome,
      Future<@Nullable Object> shown) {
    PolledFuture future = new PolledFuture(source, outcome, shown);
    future.poll(1);
    return future;
  }

  private void poll(long pause) {
    try {
      look();
    } finally {
      // Even after an Error, or the lock would be held for ever.
      if (!outcome.isDone()) {
        long next = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
        POLLER.schedule(() -> poll(next), pause, TimeUnit.MILLISECONDS);
      }
    }
  }

  private void look() {
    // Some futures refuse an interrupted thread even when they are done.
    boolean interrupted = Thread.interrupted();
    try {
      if (!outcome.isDone() && source.isDone()) {
        collect(source::get);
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
  }

  private void collect(Get get) throws InterruptedException, TimeoutException {
    try {
      outcome.complete(get.result());
    } catch (ExecutionException failure) {
      outcome.completeExceptionally(failure.getCause() == null ? failure : failure.getCause());
    } catch (CancellationException cancelled) {
      outcome.completeExceptionally(cancelled);
    }
  }

  @Override
  public boolean cancel(boolean mayInterrupt) {
    boolean cancelled = source.cancel(mayInterrupt);
    look();
    return cancelled;
  }

  @Override
  public boolean isCancelled() {
    return source.isCancelled();
  }

  @Override
  public boolean isDone() {
    look();
    return shown.isDone() || isCancelled();
  }

  @Override
  public @Nullable Object get() throws InterruptedException, ExecutionException {
    try {
      collect(source::get);
    } catch (TimeoutException undeclared) {
      throw new ExecutionException(undeclared);
    }
    return shown.get();
  }

  @Override
  public @Nullable Object get(long time, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long start = System.nanoTime();
    collect(() -> source.get(time, unit));
    return shown.get(unit.toNanos(time) - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
  }

  private interface Get {
    @Nullable Object result() throws InterruptedException, ExecutionException, TimeoutException;
  }
}
