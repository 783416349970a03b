package dev.lockweave.lock;

import dev.lockweave.store.StoreReply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's queue for one key. Only the calls that have a slot ask the store; the rest wait here
 * in order. During a {@link NodeTurn} the lock may pass straight to the next call in the queue.
 */
final class LocalWaitQueue {
  private final Consumer<LocalWaitQueue> onClosed;

  // Guarded by this.
  private final Set<Acquisition> waiting = new LinkedHashSet<>();
  private int slotsInUse;

  /**
   * Slots that await their first answer, or the reply to a release that ends a turn. While there is
   * one, no waiter is told that the lock is busy, since it may turn out to be free, or the store
   * may be down.
   */
  private int slotsAwaitingReply;

  /**
   * Releases in flight whose slots are free already. They keep the queue open, so that a thread
   * which asks again at once goes on with the same turn, and cannot shut other nodes out.
   */
  private int releasesInFlight;

  /** A reload has added permits. Only a vacated slot lets waiters in, so none is handed over. */
  private boolean hasRoomForWaiter;

  private boolean hasTimedOutWaiters;
  private Supplier<String> lastHolder = () -> "";
  private boolean closed;

  /** Null while it is not this node's turn. */
  private @Nullable NodeTurn turn;

  /** The queue closes, and tells {@code onClosed}, when nothing uses it any more. */
  LocalWaitQueue(Consumer<LocalWaitQueue> onClosed) {
    this.onClosed = onClosed;
  }

  /** Returns false if the queue has closed, so that the call needs a new one. */
  boolean join(Acquisition acquisition) {
    Slot slot = null;
    synchronized (this) {
      if (closed) {
        return false;
      }
      if (waiting.isEmpty() && slotsInUse < acquisition.spec.localSlots()) {
        slot = newSlot();
      } else {
        if (!waiting.isEmpty()) {
          acquisition.markBehindAnotherWaiter();
        }
        waiting.add(acquisition);
        hasRoomForWaiter |= slotsInUse < acquisition.spec.localSlots();
      }
    }
    if (slot != null) {
      acquisition.start(slot, null);
    } else {
      acquisition.markContended();
    }
    return true;
  }

  /** The holder text of whoever was last known to have the lock, or empty. */
  String lastHolder() {
    Supplier<String> holder;
    synchronized (this) {
      holder = lastHolder;
    }
    return holder.get();
  }

  /** Refuses a call that is still in the queue, as soon as the lock is known to be busy. */
  void refuseWhenBusy(Acquisition timedOut) {
    synchronized (this) {
      if (slotsAwaitingReply > 0) {
        hasTimedOutWaiters = true;
        return;
      }
      if (!waiting.remove(timedOut)) {
        return;
      }
    }
    timedOut.refuse(lastHolder(), -1);
  }

  synchronized void remove(Acquisition acquisition) {
    waiting.remove(acquisition);
  }

  private Slot newSlot() {
    Slot slot = new Slot();
    slotsInUse++;
    slot.setAwaitingReply(true);
    return slot;
  }

  private synchronized void releaseAnswered() {
    releasesInFlight--;
    closeIfUnused();
  }

  private void closeIfUnused() {
    if (slotsInUse == 0 && releasesInFlight == 0) {
      closed = true;
      onClosed.accept(this);
    }
  }

  private List<Acquisition> takeTimedOutWaiters() {
    if (!hasTimedOutWaiters) {
      return Collections.emptyList();
    }
    List<Acquisition> timedOut =
        waiting.stream().filter(Acquisition::hasStoppedWaiting).collect(Collectors.toList());
    timedOut.forEach(waiting::remove);
    hasTimedOutWaiters = false;
    return timedOut;
  }

  private void refuseAll(List<Acquisition> timedOut) {
    for (int i = 0; i < timedOut.size(); i++) {
      timedOut.get(i).refuse(lastHolder(), -1);
    }
  }

  /** The right to ask the store for the key, and to hold it. A hand-over passes the slot on. */
  final class Slot {
    // Guarded by the queue.
    private boolean awaitingReply;
    private boolean vacated;

    /**
     * Each slot keeps the turn in which it was first granted. Otherwise a semaphore's permit could
     * be handed over for ever, while its other permits kept starting new turns.
     */
    private @Nullable NodeTurn grantedIn;

    private void setAwaitingReply(boolean awaiting) {
      if (awaiting != awaitingReply && !vacated) {
        awaitingReply = awaiting;
        slotsAwaitingReply += awaiting ? 1 : -1;
      }
    }

    /** This slot's call has the lock, from the store or by a hand-over. */
    void onGranted(Supplier<String> holder) {
      onHolderKnown(true, holder);
    }

    /** The store has said that another node has the lock. */
    void onBusy(String holder) {
      onHolderKnown(false, () -> holder);
    }

    /** Starts or ends this node's turn, and refuses the waiters whose time ran out meanwhile. */
    private void onHolderKnown(boolean granted, Supplier<String> holder) {
      List<Acquisition> timedOut;
      synchronized (LocalWaitQueue.this) {
        setAwaitingReply(false);
        lastHolder = holder;
        if (granted) {
          turn = turn == null ? new NodeTurn() : turn;
          grantedIn = grantedIn == null ? turn : grantedIn;
        } else {
          turn = null;
        }
        timedOut = takeTimedOutWaiters();
      }
      refuseAll(timedOut);
    }

    /** Only for a slot that has been granted. */
    private NodeTurn ownTurn() {
      return Objects.requireNonNull(grantedIn);
    }

    /** Fails the waiting calls too, since each would only wait for the same time-out in turn. */
    void vacateAfterFailure(Throwable failure) {
      List<Acquisition> queued;
      synchronized (LocalWaitQueue.this) {
        queued = vacated ? Collections.emptyList() : new ArrayList<>(waiting);
        queued.forEach(waiting::remove);
      }
      vacate();
      queued.forEach(acquisition -> acquisition.fail(failure));
    }

    /** Removes the first waiting call from the queue, if the lock may pass straight to it. */
    @Nullable Acquisition takeNextForHandOver(LockSpec holder, long now) {
      synchronized (LocalWaitQueue.this) {
        if (vacated || waiting.isEmpty() || hasRoomForWaiter || ownTurn().isOver(now)) {
          return null;
        }
        Acquisition next = waiting.iterator().next();
        return next.spec.canReceiveHandOverFrom(holder) && waiting.remove(next) ? next : null;
      }
    }

    /** After a hand-over, tells the waiter that is now first that its turn is next. */
    void wakeFirstWaiter() {
      Acquisition first;
      synchronized (LocalWaitQueue.this) {
        first = waiting.isEmpty() ? null : waiting.iterator().next();
      }
      if (first != null) {
        first.markFirstInQueue();
      }
    }

    /**
     * Frees the slot after a release was sent: at once during this node's turn, and otherwise on
     * the reply, which says whether to back off for other nodes. The result completes with that
     * reply.
     */
    CompletableFuture<?> vacateAfter(CompletableFuture<@Nullable StoreReply> release, long sentAt) {
      NodeTurn ownTurn;
      boolean turnIsOver;
      synchronized (LocalWaitQueue.this) {
        ownTurn = ownTurn();
        turnIsOver = !vacated && ownTurn.isOver(sentAt);
        if (turnIsOver) {
          turn = null;
          setAwaitingReply(true);
        } else {
          releasesInFlight++;
        }
      }
      if (turnIsOver) {
        return release.handle(
            (reply, failure) -> {
              vacate(ownTurn.backoffAfter(reply, sentAt));
              return reply;
            });
      }
      // The store keeps each key's requests in order, so the next call need not wait for the reply.
      vacate();
      return release.whenComplete((reply, failure) -> releaseAnswered());
    }

    void vacate() {
      vacate(null);
    }

    private void vacate(@Nullable FairnessBackoff backoff) {
      Map<Acquisition, Slot> admitted;
      List<Acquisition> timedOut;
      synchronized (LocalWaitQueue.this) {
        if (vacated) {
          return;
        }
        setAwaitingReply(false);
        vacated = true;
        slotsInUse--;
        admitted = admitWaiters();
        hasRoomForWaiter = false;
        timedOut = slotsAwaitingReply == 0 ? takeTimedOutWaiters() : Collections.emptyList();
        closeIfUnused();
      }
      refuseAll(timedOut);
      admitted.forEach((next, slot) -> next.start(slot, backoff));
    }

    /** There can be more than one, when a reload has added permits. */
    private Map<Acquisition, Slot> admitWaiters() {
      Map<Acquisition, Slot> admitted = new LinkedHashMap<>(2);
      for (Iterator<Acquisition> queue = waiting.iterator(); queue.hasNext(); ) {
        Acquisition next = queue.next();
        if (slotsInUse >= next.spec.localSlots()) {
          break;
        }
        admitted.put(next, newSlot());
        queue.remove();
      }
      return admitted;
    }
  }
}
