package dev.lockweave.store.redis;

import dev.lockweave.host.DaemonThreads;
import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.Slf4JLoggerFactory;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The one thread on which all Redis stores do all their work, while any of them is open. */
final class Loop {
  private static @Nullable EventLoop loop;
  private static volatile @Nullable Thread thread;
  private static int users;

  private Loop() {}

  /** Must precede any use of Netty, which would otherwise start java.util.logging. */
  @SuppressWarnings("deprecation")
  static void silenceNetty() {
    InternalLoggerFactory.setDefaultFactory(Slf4JLoggerFactory.INSTANCE);
    // It samples stack traces on the hot path, for a log that nobody would see.
    ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
  }

  static synchronized EventLoop share() {
    if (loop == null) {
      ThreadFactory factory = task -> thread = DaemonThreads.named("redis").newThread(task);
      // A group of loops would start Netty's global thread, which is no daemon, when it ends.
      loop = new SingleThreadIoEventLoop(null, factory, NioIoHandler.newFactory());
    }
    users++;
    return loop;
  }

  static synchronized void leave() {
    if (--users == 0 && loop != null) {
      loop.shutdownGracefully(0, 1, TimeUnit.SECONDS);
      loop = null;
      join(Objects.requireNonNull(thread), 5000);
      thread = null;
    }
  }

  static boolean isCurrentThread() {
    return Thread.currentThread().equals(thread);
  }

  static void join(Thread ending, long millis) {
    try {
      ending.join(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
