package dev.lockweave.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.StoreRequest.Kind;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives the guarantees of {@link LockStore} over any {@link StoreTransport}: it keeps each key's
 * requests in order, times them out, and repeats a release until the store confirms it. Requests
 * that arrive while its thread is busy are sent together, and none waits for a batch to fill.
 */
public final class RequestDispatcher {
  public static final String CLOSED = "The store is closed";

  private static final long MAINTENANCE_MILLIS = 200;

  /** Added to the time for which a working transport can keep a queue. */
  private static final Duration LOST_QUEUE_MARGIN = Duration.ofSeconds(5);

  private final Duration timeout;
  private final String name;
  private final BatchingTaskQueue tasks = new BatchingTaskQueue();
  private final Map<String, KeyRequestQueue> queues = new HashMap<>();
  private final Deque<StoreRequest> byDeadline = new ArrayDeque<>();
  private final EndedWindows endedWindows;
  private final OutstandingClaims claims;
  private StoreTransport transport = refusing(CLOSED);
  private @Nullable ScheduledExecutorService thread;
  private @Nullable Future<?> maintenance;
  private @Nullable Future<?> nextTimeout;

  /** Requests wait, with no time-out, until {@link #open}. Messages call the store {@code name}. */
  public RequestDispatcher(String name, Duration timeout) {
    this(name, timeout, 0);
  }

  /** For a store that can lose its data: {@link #restore} also puts back this many windows. */
  public RequestDispatcher(String name, Duration timeout, int maxEndedWindows) {
    this.name = name;
    this.timeout = timeout;
    endedWindows = new EndedWindows(maxEndedWindows);
    claims = new OutstandingClaims(timeout, endedWindows);
  }

  /**
   * Starts sending, on an executor with a single thread. Call it on that thread the first time, and
   * through {@link #execute} after {@link #close}.
   */
  public void open(ScheduledExecutorService thread, StoreTransport transport) {
    this.thread = thread;
    this.transport = transport;
    maintenance =
        thread.scheduleWithFixedDelay(
            DaemonThreads.loggingErrors(this::maintain),
            MAINTENANCE_MILLIS,
            MAINTENANCE_MILLIS,
            MILLISECONDS);
    tasks.runOn(thread, () -> this.transport.flush());
  }

  /** Fails every request, now and later. It must be called on the thread, if there is one. */
  public void close(String why) {
    transport = refusing(why);
    thread = null;
    Stream.of(maintenance, nextTimeout).filter(Objects::nonNull).forEach(t -> t.cancel(false));
    byDeadline.forEach(request -> fail(request, why, false));
    byDeadline.clear();
    queues.clear();
    tasks.runOn(Runnable::run, () -> {});
  }

  public CompletableFuture<StoreReply> acquire(Claim claim) {
    return submit(new StoreRequest(Kind.ACQUIRE, claim, claim.holderText, false));
  }

  public CompletableFuture<StoreReply> renew(Claim claim, String shownHolder) {
    return submit(new StoreRequest(Kind.RENEW, claim, shownHolder, false));
  }

  public CompletableFuture<StoreReply> release(Claim claim, boolean keepWindow) {
    StoreRequest request = new StoreRequest(Kind.RELEASE, claim, claim.holderText, keepWindow);
    tasks.add(
        () -> {
          enqueue(request);
          transport.releaseQueued(claim);
        });
    return request.future;
  }

  /** Makes the transport flush after the tasks that are already queued. Any thread may call it. */
  public void requestFlush() {
    tasks.add(() -> {});
  }

  /** Runs a task on the thread, in order with the requests. */
  public void execute(Runnable task) {
    tasks.add(task);
  }

  /**
   * On the thread: puts back this node's locks and windows on these keys, ahead of any other
   * request. Nothing times these requests out, so the transport must drop them at their deadline.
   */
  public void restore(Predicate<String> keys, Duration within) {
    List<StoreRequest> requests = endedWindows.restoreRequests(keys);
    requests.addAll(claims.restoreRequests(keys));
    Collections.reverse(requests);
    for (StoreRequest request : requests) {
      request.deadline = System.nanoTime() + within.toNanos();
      addToQueue(request, Deque::addFirst);
    }
  }

  /** On the thread: an operator has released this owner's key, so its window stays gone. */
  public void forgetWindow(String holderText) {
    endedWindows.remove(holderText);
  }

  void answer(StoreRequest request, StoreReply reply) {
    if (!failIfBeingUndone(request) && !request.ended) {
      request.ended = true;
      claims.answered(request, reply);
      request.future.complete(reply);
    }
  }

  void fail(StoreRequest request, String why, boolean mayStillArrive) {
    if (!request.ended) {
      request.ended = true;
      claims.failed(request, mayStillArrive);
      request.future.completeExceptionally(new StoreException(why));
    }
  }

  void handedBack(KeyRequestQueue queue) {
    if (queue.requests.isEmpty()) {
      queues.remove(queue.key, queue);
    } else {
      giveToTransport(queue);
    }
  }

  private CompletableFuture<StoreReply> submit(StoreRequest request) {
    tasks.add(() -> enqueue(request));
    return request.future;
  }

  private void enqueue(StoreRequest request) {
    if (failIfBeingUndone(request)) {
      return;
    }
    if (request.kind == Kind.RELEASE) {
      claims.releaseRequested(request);
    }
    request.deadline = System.nanoTime() + timeout.toNanos();
    while (!byDeadline.isEmpty() && byDeadline.getFirst().ended) {
      byDeadline.removeFirst();
    }
    byDeadline.addLast(request);
    scheduleNextTimeout();
    addToQueue(request, Deque::addLast);
  }

  private void addToQueue(StoreRequest request, BiConsumer<Deque<StoreRequest>, StoreRequest> add) {
    KeyRequestQueue known = queues.get(request.claim.key);
    KeyRequestQueue queue = known == null ? new KeyRequestQueue(request.claim.key, this) : known;
    add.accept(queue.requests, request);
    if (known == null) {
      queues.put(queue.key, queue);
      giveToTransport(queue);
    }
  }

  private void giveToTransport(KeyRequestQueue queue) {
    queue.millisWithTransport = 0;
    transport.take(queue);
  }

  /** The release that undoes a failed acquire would end a later grant of the same claim too. */
  private boolean failIfBeingUndone(StoreRequest request) {
    boolean undone = request.kind == Kind.ACQUIRE && claims.isBeingUndone(request.claim);
    if (undone) {
      fail(request, name + " has yet to confirm that an earlier attempt was undone", false);
    }
    return undone;
  }

  private void scheduleNextTimeout() {
    if (nextTimeout == null && thread != null && !byDeadline.isEmpty()) {
      long delay = byDeadline.getFirst().deadline - System.nanoTime();
      nextTimeout = thread.schedule(this::failTimedOut, delay, NANOSECONDS);
    }
  }

  private void failTimedOut() {
    nextTimeout = null;
    long now = System.nanoTime();
    while (!byDeadline.isEmpty()
        && (byDeadline.getFirst().ended || byDeadline.getFirst().deadline - now <= 0)) {
      fail(byDeadline.getFirst(), timeoutMessage(), true);
      byDeadline.removeFirst();
    }
    scheduleNextTimeout();
  }

  /** Repeats releases, and picks up whatever an {@link OutOfMemoryError} has interrupted. */
  private void maintain() {
    tasks.schedule();
    if (nextTimeout == null || nextTimeout.isDone()) {
      failTimedOut();
    }
    dropLostQueues();
    endedWindows.removeExpired();
    claims.releasesDue().forEach(this::enqueue);
    transport.flush();
  }

  /** A queue that the transport never hands back would fail its key's requests for good. */
  private void dropLostQueues() {
    long limit = timeout.multipliedBy(2).plus(LOST_QUEUE_MARGIN).toMillis();
    for (KeyRequestQueue queue : new ArrayList<>(queues.values())) {
      queue.millisWithTransport += MAINTENANCE_MILLIS;
      if (queue.millisWithTransport > limit) {
        queue
            .unanswered(Integer.MAX_VALUE)
            .forEach(request -> fail(request, timeoutMessage(), true));
        queue.handBack();
      }
    }
  }

  private String timeoutMessage() {
    return name + " did not answer within " + Printable.duration(timeout);
  }

  private static StoreTransport refusing(String why) {
    return new StoreTransport() {
      @Override
      public void take(KeyRequestQueue queue) {
        queue.failAll(why);
      }

      @Override
      public void flush() {}
    };
  }
}
