package dev.lockweave.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.StoreRequest.Kind;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.ArrayDeque;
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
 * The guarantees of {@link LockStore} over any {@link StoreTransport}: order by key, time-outs, and
 * releases that are repeated until they are certain. Requests that arrive while its thread is busy
 * leave together, and none waits for a batch to fill.
 */
public final class RequestDispatcher {
  private static final long TIDY_MILLIS = 200;
  private static final String CLOSED = "The store is closed";

  private final Duration timeout;
  private final String name;
  private final BatchingTaskQueue inbox = new BatchingTaskQueue();
  private final Map<String, KeyRequestQueue> lanes = new HashMap<>();
  private final Deque<StoreRequest> byDeadline = new ArrayDeque<>();
  private final OutstandingClaims ledger;

  private StoreTransport transport = refusing(CLOSED);
  private @Nullable ScheduledExecutorService thread;
  private @Nullable Future<?> tidying;
  private @Nullable Future<?> alarm;

  /** Requests wait, with no time-out, until {@link #open}. Messages call the store {@code name}. */
  public RequestDispatcher(String name, Duration timeout) {
    this.name = name;
    this.timeout = timeout;
    ledger = new OutstandingClaims(timeout);
  }

  /** Starts sending. It must be called on {@code thread}, an executor with a single thread. */
  public void open(ScheduledExecutorService thread, StoreTransport transport) {
    this.thread = thread;
    this.transport = transport;
    tidying =
        thread.scheduleWithFixedDelay(
            DaemonThreads.survivable(this::tidy), TIDY_MILLIS, TIDY_MILLIS, MILLISECONDS);
    inbox.runOn(thread, () -> this.transport.flush());
  }

  /** Fails every request, now and later. It must be called on the thread, if there is one. */
  public void close(String why) {
    transport = refusing(why);
    thread = null;
    Stream.of(tidying, alarm).filter(Objects::nonNull).forEach(task -> task.cancel(false));
    byDeadline.forEach(request -> fail(request, why, false));
    byDeadline.clear();
    lanes.clear();
    inbox.runOn(Runnable::run, () -> {});
  }

  public CompletableFuture<StoreReply> acquire(Claim claim) {
    return submit(new StoreRequest(Kind.ACQUIRE, claim, claim.owner, false));
  }

  public CompletableFuture<StoreReply> renew(Claim claim, String holder) {
    return submit(new StoreRequest(Kind.RENEW, claim, holder, false));
  }

  public CompletableFuture<StoreReply> release(Claim claim, boolean keepWindow) {
    return submit(new StoreRequest(Kind.RELEASE, claim, claim.owner, keepWindow));
  }

  /** Runs a task on the thread, in order with the requests. */
  public void execute(Runnable task) {
    inbox.add(task);
  }

  /**
   * On the thread: puts back the live claims on these keys, ahead of any other request. No caller
   * waits for these, so the transport may try until {@code within} has passed, and must then stop.
   */
  public void restore(Predicate<String> keys, Duration within) {
    List<Claim> live = ledger.remainders(keys);
    Collections.reverse(live);
    for (Claim claim : live) {
      StoreRequest request = new StoreRequest(Kind.RESTORE, claim, claim.owner, false);
      request.deadline = System.nanoTime() + within.toNanos();
      join(request, Deque::addFirst);
    }
  }

  void answer(StoreRequest request, StoreReply reply) {
    if (!refusedAsUndone(request) && !request.ended) {
      request.ended = true;
      ledger.answered(request, reply);
      request.future.complete(reply);
    }
  }

  void fail(StoreRequest request, String why, boolean onItsWay) {
    if (!request.ended) {
      request.ended = true;
      ledger.failed(request, onItsWay);
      request.future.completeExceptionally(new StoreException(why));
    }
  }

  void handedBack(KeyRequestQueue lane) {
    if (lane.requests.isEmpty()) {
      lanes.remove(lane.key);
    } else {
      transport.take(lane);
    }
  }

  private CompletableFuture<StoreReply> submit(StoreRequest request) {
    inbox.add(() -> enqueue(request));
    return request.future;
  }

  private void enqueue(StoreRequest request) {
    if (refusedAsUndone(request)) {
      return;
    }
    request.deadline = System.nanoTime() + timeout.toNanos();
    while (!byDeadline.isEmpty() && byDeadline.getFirst().ended) {
      byDeadline.removeFirst();
    }
    byDeadline.addLast(request);
    setAlarm();
    join(request, Deque::addLast);
  }

  private void join(StoreRequest request, BiConsumer<Deque<StoreRequest>, StoreRequest> place) {
    KeyRequestQueue known = lanes.get(request.claim.key);
    KeyRequestQueue lane = known == null ? new KeyRequestQueue(request.claim.key, this) : known;
    place.accept(lane.requests, request);
    if (known == null) {
      lanes.put(lane.key, lane);
      transport.take(lane);
    }
  }

  /** The release that undoes a failed acquire would end a later grant of the same claim too. */
  private boolean refusedAsUndone(StoreRequest request) {
    boolean undone = request.kind == Kind.ACQUIRE && ledger.isBeingUndone(request.claim);
    if (undone) {
      fail(request, name + " has yet to confirm that an earlier attempt was undone", false);
    }
    return undone;
  }

  private void setAlarm() {
    if (alarm == null && thread != null && !byDeadline.isEmpty()) {
      long delay = byDeadline.getFirst().deadline - System.nanoTime();
      alarm = thread.schedule(this::expire, delay, NANOSECONDS);
    }
  }

  private void expire() {
    alarm = null;
    long now = System.nanoTime();
    String why = name + " did not answer within " + Printable.duration(timeout);
    while (!byDeadline.isEmpty()
        && (byDeadline.getFirst().ended || byDeadline.getFirst().deadline - now <= 0)) {
      fail(byDeadline.removeFirst(), why, true);
    }
    setAlarm();
  }

  private void tidy() {
    inbox.schedule();
    ledger.releasesDue().forEach(this::enqueue);
    transport.flush();
  }

  private static StoreTransport refusing(String why) {
    return new StoreTransport() {
      @Override
      public void take(KeyRequestQueue lane) {
        lane.fail(why);
      }

      @Override
      public void flush() {}
    };
  }
}
