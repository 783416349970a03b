package dev.lockweave.store.redis;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.RequestDispatcher;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.StoreSettings;
import io.netty.channel.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starts and stops a store. Loading Netty and finding the masters block, so it has a thread. */
final class Connector {
  private static final long RETRY_MILLIS = 500;
  private static final long CLOSE_MILLIS = 10_000;
  private static final String CLOSED = "The store is closed";

  final CompletableFuture<Void> warmedUp = new CompletableFuture<>();
  final Restarts restarts = new Restarts();
  final StoreSettings settings;
  final RequestDispatcher dispatcher;
  final StoreHealth health;

  private final Runnable renewAll;
  private final Thread starter = DaemonThreads.named("connect").newThread(this::connect);
  private final CompletableFuture<Runnable> stop = new CompletableFuture<>();
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile @Nullable Masters masters;
  private volatile String problem = CLOSED;

  Connector(
      StoreSettings settings, RequestDispatcher dispatcher, StoreHealth health, Runnable renewAll) {
    this.settings = settings;
    this.dispatcher = dispatcher;
    this.health = health;
    this.renewAll = renewAll;
  }

  void start() {
    DaemonThreads.inTurn(starter::start);
  }

  /** Runs a task on the event loop, unless the store never opened. */
  void execute(Consumer<Masters> task) {
    dispatcher.execute(
        () -> {
          Masters current = masters;
          if (current != null) {
            task.accept(current);
          }
        });
  }

  /** As {@link #execute}, for a task with a result. */
  <T> CompletableFuture<T> ask(Function<Masters, CompletableFuture<T>> question) {
    CompletableFuture<Masters> opened = new CompletableFuture<>();
    CompletableFuture<T> answer = opened.thenCompose(question);
    dispatcher.execute(
        () -> {
          Masters current = masters;
          if (current == null) {
            opened.completeExceptionally(new StoreException(problem));
          } else {
            opened.complete(current);
          }
        });
    return answer;
  }

  void doubt() {
    if (warmedUp.isDone()) {
      renewAll.run();
    }
  }

  void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    starter.interrupt();
    Thread closer = DaemonThreads.named("close").newThread(() -> stop.join().run());
    closer.start();
    if (!Loop.isCurrentThread()) {
      Loop.join(closer, CLOSE_MILLIS);
      Loop.join(starter, CLOSE_MILLIS);
    }
  }

  private void connect() {
    try {
      RedissonSettings redisson = new RedissonSettings(settings);
      redisson.logWhatDoesNotApply();
      EventLoop loop = Loop.share();
      Masters opened = new Masters(this, loop);
      masters = opened;
      loop.execute(opened::start);
      Topology topology = discover(redisson, loop, opened);
      stop.complete(() -> shutDown(loop, opened, topology));
    } catch (RuntimeException | Error e) {
      problem = "The Redis settings cannot be used: " + Fault.describe(e);
      health.down("Redis", problem);
      dispatcher.close(problem);
      warmedUp.complete(null);
      stop.complete(() -> {});
    }
  }

  private @Nullable Topology discover(RedissonSettings redisson, EventLoop loop, Masters opened) {
    while (!closed.get()) {
      try {
        Topology topology = Topology.discover(redisson, loop);
        loop.execute(() -> opened.found(topology));
        return topology;
      } catch (RuntimeException e) {
        if (!closed.get()) {
          loop.execute(() -> opened.notFound(Fault.describe(e)));
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS));
        }
      }
    }
    return null;
  }

  private void shutDown(EventLoop loop, Masters opened, @Nullable Topology topology) {
    loop.submit(
            () -> {
              masters = null;
              dispatcher.close(CLOSED);
              opened.close();
            })
        .awaitUninterruptibly();
    warmedUp.complete(null);
    if (topology != null) {
      topology.close();
    }
    Loop.leave();
  }
}
