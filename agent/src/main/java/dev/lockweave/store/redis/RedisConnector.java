package dev.lockweave.store.redis;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.RequestDispatcher;
import dev.lockweave.store.StoreSettings;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Creates the store's Redisson client, and closes it. Both block, so each runs on a thread of its
 * own. It tries to connect until that works, whatever the error.
 */
final class RedisConnector {
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(400);
  private static final long CLOSE_MILLIS = 10_000;

  private final StoreSettings settings;
  private final RequestDispatcher dispatcher;
  private final RedisTransport transport;

  // The connecting thread sets these. There is at most one such thread at a time.
  private volatile @Nullable Thread thread;
  private volatile @Nullable RedisEventLoop loop;
  private volatile @Nullable RedissonSession pending;
  private volatile @Nullable RedissonSession current;
  private volatile Runnable stopTicks = () -> {};
  private boolean failedWithoutLoop;

  /** The JVM clears every soft reference before it throws an {@link OutOfMemoryError}. */
  private volatile SoftReference<Object> heapWitness = new SoftReference<>(new Object());

  private volatile boolean closed;

  RedisConnector(StoreSettings settings, RequestDispatcher dispatcher, RedisTransport transport) {
    this.settings = settings;
    this.dispatcher = dispatcher;
    this.transport = transport;
  }

  void start() {
    DaemonThreads.runStartUpStep(() -> DaemonThreads.retryUntilDone(this::startThread));
  }

  void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    Thread closer = DaemonThreads.named("close").newThread(this::shutDown);
    closer.start();
    if (!RedisEventLoop.isCurrentThread()) {
      RedisEventLoop.join(closer, 2 * CLOSE_MILLIS);
    }
  }

  private synchronized void startThread() {
    if (!closed) {
      Thread connecting = DaemonThreads.named("connect").newThread(this::connectUntilDone);
      connecting.start();
      thread = connecting;
    }
  }

  private void connectUntilDone() {
    boolean connected = false;
    while (!closed && !connected) {
      try {
        connected = tryToConnect();
      } catch (Throwable notEvenReported) {
        // There was no memory to report the failure with. The next attempt reports its own.
      }
      if (!connected) {
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
  }

  private boolean tryToConnect() {
    try {
      connect();
      return true;
    } catch (IOException | RuntimeException | Error e) {
      if (!closed && current == null) {
        reportFailure(e);
      }
      return false;
    }
  }

  private void connect() throws IOException {
    heapWitness = new SoftReference<>(new Object());
    if (loop == null) {
      checkResources();
    }
    RedissonSettings redisson = new RedissonSettings(settings);
    RedisEventLoop running = loop != null ? loop : startLoop(redisson);
    RedissonSession session = new RedissonSession(redisson, running);
    pending = session;
    try {
      if (!closed) {
        session.connect();
        running.submit(() -> transport.connected(session)).syncUninterruptibly();
        RedissonSession replaced = current;
        current = session;
        if (replaced != null) {
          // Its last batches may still be answered.
          LockSupport.parkNanos(settings.timeout.toNanos());
          replaced.close();
        }
      }
    } finally {
      pending = null;
      if (!session.equals(current)) {
        session.close();
      }
    }
  }

  /** A Netty class whose initialisation has failed for want of these can never be used again. */
  private static void checkResources() throws IOException {
    Selector.open().close();
    ByteBuffer.allocateDirect(1 << 16).put(ByteBuffer.allocate(1 << 21).get());
  }

  private RedisEventLoop startLoop(RedissonSettings redisson) {
    RedisEventLoop started = RedisEventLoop.acquire();
    try {
      started.submit(() -> {}).syncUninterruptibly();
    } catch (RuntimeException | Error e) {
      RedisEventLoop.release();
      throw e;
    }
    if (failedWithoutLoop) {
      CompletableFuture.runAsync(() -> dispatcher.open(started, transport), dispatcher::execute)
          .join();
    }
    transport.runOn(started);
    stopTicks = started.onTick(this::tick);
    loop = started;
    redisson.logWhatDoesNotApply();
    return started;
  }

  private void reportFailure(Throwable failure) {
    String message =
        RedissonSettings.serverName(settings) + " is unavailable: " + RedisErrors.describe(failure);
    RedisEventLoop running = loop;
    if (running != null) {
      running.execute(() -> transport.cannotConnect(message));
    } else if (!failedWithoutLoop) {
      failedWithoutLoop = true;
      dispatcher.close(message);
      transport.cannotConnect(message);
    }
  }

  /** An error inside Redisson can leak its only connection, or end its watch on the topology. */
  private void tick() {
    Thread connecting = thread;
    if (heapWitness.get() == null && connecting != null && !connecting.isAlive()) {
      startThread();
    }
    transport.tick();
  }

  private void shutDown() {
    Thread connecting = thread;
    if (connecting != null) {
      connecting.interrupt();
      Optional.ofNullable(pending).ifPresent(RedissonSession::abortConnect);
      RedisEventLoop.join(connecting, CLOSE_MILLIS);
    }
    stopTicks.run();
    Runnable stop =
        () -> {
          dispatcher.close(RequestDispatcher.CLOSED);
          transport.close(RequestDispatcher.CLOSED);
        };
    RedisEventLoop running = loop;
    if (running == null) {
      stop.run();
    } else {
      running.submit(stop).awaitUninterruptibly();
      Optional.ofNullable(current).ifPresent(RedissonSession::close);
      RedisEventLoop.release();
    }
  }
}
