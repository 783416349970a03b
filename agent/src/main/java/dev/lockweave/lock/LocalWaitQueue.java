package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.store.StoreReply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's queue for one key. Only the bids that have a seat talk to the store; the rest wait
 * here, in order. For one slice of time a seat passes straight to the next in line, with the tenure
 * itself where that is allowed. Then the lock goes back to the store, for other nodes' turn.
 */
final class LocalWaitQueue {
  private static final long SLICE = MILLISECONDS.toNanos(20);

  final LockManager locks;
  private final String key;
  private final Set<Acquisition> waiting = new LinkedHashSet<>();
  private int seated;

  /**
   * Seats whose fate the store has yet to tell. Until it has, nobody is told that the lock is busy:
   * it may be free, or the store may be down.
   */
  private int undecided;

  private boolean anyOverdue;
  private Supplier<String> holder = () -> "";
  private boolean sliceOpen;
  private long sliceStart;
  private boolean closed;

  LocalWaitQueue(LockManager locks, String key) {
    this.locks = locks;
    this.key = key;
  }

  /** False if the line has emptied and closed, so that the bid needs a new one. */
  boolean join(Acquisition bid) {
    boolean hasSeat;
    synchronized (this) {
      if (closed) {
        return false;
      }
      hasSeat = waiting.isEmpty() && seated < bid.demand.seats();
      if (hasSeat) {
        seated++;
        undecided++;
      } else {
        waiting.add(bid);
      }
    }
    if (hasSeat) {
      bid.ask();
    } else {
      bid.contend();
    }
    return true;
  }

  /** The owner text of whoever was last known to have the lock, or empty. */
  String holder() {
    Supplier<String> last;
    synchronized (this) {
      last = holder;
    }
    return last.get();
  }

  /** Turns the bid away if it is still in the queue, as soon as the lock is known to be busy. */
  void expire(Acquisition bid) {
    Supplier<String> obstacle;
    synchronized (this) {
      if (undecided > 0) {
        anyOverdue = true;
        return;
      }
      if (!waiting.remove(bid)) {
        return;
      }
      obstacle = holder;
    }
    bid.refuse(obstacle.get(), -1);
  }

  /** The store has said who has the lock: a seated bid if {@code granted}, else another node. */
  void answered(boolean first, boolean granted, Supplier<String> newHolder) {
    List<Acquisition> overdue;
    synchronized (this) {
      undecided -= first ? 1 : 0;
      holder = newHolder;
      if (granted && !sliceOpen) {
        sliceStart = System.nanoTime();
      }
      sliceOpen = granted;
      overdue = anyOverdue ? take(Acquisition::isOverdue) : Collections.emptyList();
      anyOverdue = false;
    }
    overdue.forEach(bid -> bid.refuse(newHolder.get(), -1));
  }

  /** The store failed a seated bid. Those behind it would only pay the same time-out in turn. */
  void failed(boolean first, Throwable outage) {
    List<Acquisition> queued;
    synchronized (this) {
      undecided -= first ? 1 : 0;
      queued = take(bid -> true);
    }
    vacate();
    queued.forEach(bid -> bid.outcome.completeExceptionally(outage));
  }

  /** Ends a grant. Completes when the lock has been handed over or released. */
  CompletableFuture<?> leave(LockSpec demand, Lease tenure, boolean keepWindow) {
    long now = System.nanoTime();
    Grant successor = null;
    Acquisition next = null;
    boolean othersTurn;
    long turn;
    synchronized (this) {
      turn = now - sliceStart;
      othersTurn = !waiting.isEmpty() && turn >= SLICE;
      if (othersTurn) {
        sliceOpen = false;
        undecided++;
      } else if (!waiting.isEmpty() && demand.allowsHandOver()) {
        next = waiting.iterator().next();
        successor = next.inherit(tenure);
        if (successor != null) {
          waiting.remove(next);
          holder = successor::holder;
        }
      }
    }
    if (next != null && successor != null) {
      next.outcome.complete(successor);
      return next.outcome;
    }
    CompletableFuture<@Nullable StoreReply> released = tenure.end(keepWindow);
    if (othersTurn) {
      return released.thenAccept(reply -> vacate(1, FairnessBackoff.after(reply, now, turn)));
    }
    // The store keeps the order of requests, so the next bid need not wait for the reply.
    vacate();
    return released;
  }

  void vacate() {
    vacate(0, null);
  }

  private void vacate(int decided, @Nullable FairnessBackoff courtesy) {
    List<Acquisition> admitted = new ArrayList<>(0);
    List<Acquisition> overdue = Collections.emptyList();
    Supplier<String> obstacle;
    synchronized (this) {
      seated--;
      undecided -= decided;
      obstacle = holder;
      // More than one, where a reload has added permits.
      while (!waiting.isEmpty() && seated < waiting.iterator().next().demand.seats()) {
        Acquisition next = waiting.iterator().next();
        waiting.remove(next);
        admitted.add(next);
        seated++;
        undecided++;
      }
      if (seated == 0) {
        closed = true;
        locks.forget(key, this);
      } else if (undecided == 0 && anyOverdue) {
        overdue = take(Acquisition::isOverdue);
      }
    }
    overdue.forEach(bid -> bid.refuse(obstacle.get(), -1));
    for (Acquisition next : admitted) {
      if (courtesy != null) {
        next.askWith(courtesy);
      } else {
        next.ask();
      }
    }
  }

  private List<Acquisition> take(Predicate<Acquisition> which) {
    List<Acquisition> taken = waiting.stream().filter(which).collect(Collectors.toList());
    taken.forEach(waiting::remove);
    return taken;
  }
}
