package dev.lockweave.async;

import dev.lockweave.host.ReflectiveCalls;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A future of Scala, Vert.x or Kotlin. It is polled, and the caller gets the original. */
final class LibraryFuture implements AsyncWork {
  private final BooleanSupplier done;
  private final BooleanSupplier failed;

  private LibraryFuture(BooleanSupplier done, BooleanSupplier failed) {
    this.done = done;
    this.failed = failed;
  }

  static AsyncWork ofScala(Class<?> api, Object future) {
    return new LibraryFuture(
        () -> ask(api, "isCompleted", future),
        () -> {
          Object option = ReflectiveCalls.get(ReflectiveCalls.method(api, "value"), future);
          Object outcome =
              ReflectiveCalls.get(ReflectiveCalls.method(option.getClass(), "get"), option);
          return ask(outcome.getClass(), "isFailure", outcome);
        });
  }

  static AsyncWork ofVertx(Class<?> api, Object future) {
    return new LibraryFuture(
        () -> ask(api, "isComplete", future), () -> ask(api, "failed", future));
  }

  /** A job counts as completed only once its code has ended, even if it was cancelled before. */
  static AsyncWork ofKotlinJob(Class<?> api, Object job) {
    return new LibraryFuture(
        () -> ask(api, "isCompleted", job), () -> ask(api, "isCancelled", job));
  }

  private static boolean ask(Class<?> api, String method, Object future) {
    return (Boolean) ReflectiveCalls.get(ReflectiveCalls.method(api, method), future);
  }

  @Override
  public boolean isDone() {
    return done.getAsBoolean();
  }

  @Override
  public boolean hasFailed() {
    return failed.getAsBoolean();
  }

  @Override
  public @Nullable Object follow(
      CompletionListener listener, @Nullable Object result, Class<?> declaredType) {
    Poller.until(
        () -> {
          boolean ended = isDone();
          if (ended) {
            listener.workEnded(hasFailed());
          }
          return ended;
        });
    return result;
  }
}
