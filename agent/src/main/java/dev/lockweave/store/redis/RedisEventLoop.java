package dev.lockweave.store.redis;

import dev.lockweave.host.DaemonThreads;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import java.nio.channels.spi.SelectorProvider;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The one thread on which all Redis stores and their Redisson clients work, while any is open. It
 * is no event loop group, because a group starts a non-daemon thread when it ends.
 */
final class RedisEventLoop extends SingleThreadIoEventLoop {
  static final long TICK_MILLIS = 100;

  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS);

  private static @Nullable RedisEventLoop shared;
  private static volatile @Nullable Thread thread;
  private static int users;

  private final List<Runnable> tickListeners = new CopyOnWriteArrayList<>();
  private long nextTick = System.nanoTime();

  private RedisEventLoop(ThreadFactory threads) {
    super(
        null,
        threads,
        NioIoHandler.newFactory(SelectorProvider.provider(), PollingSelectStrategy::new));
  }

  /** Each call needs a {@link #release}. */
  static synchronized RedisEventLoop acquire() {
    if (shared == null) {
      shared = new RedisEventLoop(task -> thread = DaemonThreads.named("redis").newThread(task));
    }
    users++;
    return shared;
  }

  static synchronized void release() {
    if (--users == 0 && shared != null) {
      shared.shutdownGracefully(0, 1, TimeUnit.SECONDS);
      shared = null;
      join(thread, 5000);
      thread = null;
    }
  }

  static boolean isCurrentThread() {
    return Thread.currentThread().equals(thread);
  }

  static void join(@Nullable Thread ending, long millis) {
    try {
      if (ending != null) {
        ending.join(millis);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Runs the task every {@link #TICK_MILLIS}, until the returned action is run. */
  Runnable onTick(Runnable task) {
    Runnable listener = DaemonThreads.loggingErrors(task);
    tickListeners.add(listener);
    return () -> tickListeners.remove(listener);
  }

  /** Netty ends the thread on any error, such as one from a heap that the application filled. */
  @Override
  protected void run() {
    while (true) {
      try {
        afterRunningAllTasks();
        super.run();
        return;
      } catch (Throwable error) {
        LockSupport.parkNanos(TICK_NANOS);
      }
    }
  }

  /** Ticks come from here, because an error can make Netty lose a repeating task. */
  @Override
  protected void afterRunningAllTasks() {
    super.afterRunningAllTasks();
    long now = System.nanoTime();
    if (now - nextTick >= 0 && !isShuttingDown()) {
      schedule(() -> {}, TICK_NANOS, TimeUnit.NANOSECONDS);
      nextTick = now + TICK_NANOS;
      tickListeners.forEach(Runnable::run);
    }
  }
}
