package dev.lockweave.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.store.StoreRequest.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The claims of this node that the store has, or may have. */
final class OutstandingClaims {
  /** A node can hold very many locks, so it looks for expired ones only this often. */
  private static final long PURGE_NANOS = MILLISECONDS.toNanos(10_000);

  private final Map<Claim, ClaimState> states = new LinkedHashMap<>();

  /** Claims that have ended, and whose release the store has yet to confirm. */
  private final Set<ClaimState> toRelease = new LinkedHashSet<>();

  private final long timeoutNanos;
  private final EndedWindows endedWindows;
  private long purgedAt = System.nanoTime();

  OutstandingClaims(Duration timeout, EndedWindows endedWindows) {
    timeoutNanos = timeout.toNanos();
    this.endedWindows = endedWindows;
  }

  void answered(StoreRequest request, StoreReply reply) {
    boolean done = reply.status == StoreReply.Status.DONE;
    if (request.kind == Kind.ACQUIRE) {
      if (done) {
        addIfAbsent(request).leased(request.sentAt);
      }
      return;
    }
    ClaimState state = states.get(request.claim);
    // A restore decides nothing: the renewal that follows it says whether the lock is held.
    if (state == null || request.kind == Kind.RESTORE) {
      return;
    }
    if (toRelease.contains(state)) {
      // Only a release sent after an unanswered request's deadline is sure to come after it.
      if (request.kind == Kind.RELEASE && request.sentAt - state.unansweredUntil >= 0) {
        toRelease.remove(state);
        states.remove(request.claim);
      }
    } else if (request.kind == Kind.RELEASE || !done) {
      if (done && request.keepWindow) {
        endedWindows.add(state.claim, state.grantedAt);
      }
      if (state.unansweredUntil - request.sentAt > 0) {
        state.keepWindow = request.keepWindow;
        toRelease.add(state);
      } else {
        states.remove(request.claim);
      }
    } else if (request.claim.terms.renewed) {
      state.leased(request.sentAt);
    }
  }

  void failed(StoreRequest request, boolean mayStillArrive) {
    boolean mayBeGranted = request.kind == Kind.ACQUIRE && request.sent;
    ClaimState state = mayBeGranted ? addIfAbsent(request) : states.get(request.claim);
    if (state == null) {
      return;
    }
    if (request.sent && request.kind != Kind.RELEASE) {
      state.lastWrite = request.deadline;
    }
    if (request.sent && mayStillArrive && request.kind != Kind.RENEW) {
      state.unansweredUntil = request.deadline;
    }
    if ((mayBeGranted || request.kind == Kind.RELEASE) && toRelease.add(state)) {
      state.keepWindow = request.keepWindow;
      if (request.keepWindow) {
        endedWindows.add(state.claim, state.grantedAt);
      }
    }
  }

  void releaseRequested(StoreRequest release) {
    ClaimState state = states.get(release.claim);
    if (state != null) {
      state.release = release;
    }
  }

  boolean isBeingUndone(Claim claim) {
    return !toRelease.isEmpty() && toRelease.contains(states.get(claim));
  }

  /** The releases to try again. Also forgets the claims that have expired by themselves. */
  List<StoreRequest> releasesDue() {
    long now = System.nanoTime();
    if (now - purgedAt > PURGE_NANOS) {
      purgedAt = now;
      states.values().removeIf(state -> hasExpired(state, now));
    }
    List<StoreRequest> due = new ArrayList<>();
    for (ClaimState state : new ArrayList<>(toRelease)) {
      if (hasExpired(state, now)) {
        toRelease.remove(state);
        states.remove(state.claim, state);
      } else if (state.release == null || state.release.ended) {
        state.release =
            new StoreRequest(Kind.RELEASE, state.claim, state.claim.holderText, state.keepWindow);
        due.add(state.release);
      }
    }
    return due;
  }

  /** Puts back the live claims on these keys, oldest first, each with the time that it has left. */
  List<StoreRequest> restoreRequests(Predicate<String> keys) {
    long now = System.nanoTime();
    List<StoreRequest> requests = new ArrayList<>();
    for (ClaimState state : states.values()) {
      ClaimTerms terms = state.claim.terms;
      long lease = terms.leaseMillis - NANOSECONDS.toMillis(now - state.leasedAt);
      long window = Math.max(0, terms.windowMillis - NANOSECONDS.toMillis(now - state.grantedAt));
      if (toRelease.contains(state) || !keys.test(state.claim.key)) {
        continue;
      }
      // A release that was sent may have taken effect, and the key may have a new holder by now.
      StoreRequest release = state.release;
      if (release == null || !release.sent) {
        if (lease > 0) {
          requests.add(StoreRequest.restore(state.claim, lease, window, false));
        }
      } else if (release.keepWindow && window > 0) {
        requests.add(StoreRequest.restore(state.claim, window, window, true));
      }
    }
    return requests;
  }

  private boolean hasExpired(ClaimState state, long now) {
    ClaimTerms terms = state.claim.terms;
    long life = MILLISECONDS.toNanos(Math.max(terms.leaseMillis, terms.windowMillis));
    return now - state.lastWrite - timeoutNanos > life;
  }

  private ClaimState addIfAbsent(StoreRequest request) {
    return states.computeIfAbsent(request.claim, claim -> new ClaimState(claim, request.sentAt));
  }

  /** All times are from {@link System#nanoTime}. */
  private static final class ClaimState {
    final Claim claim;

    /** Taken from the reply, so that a window that is put back never closes early. */
    final long grantedAt = System.nanoTime();

    long leasedAt;
    long lastWrite;

    /** Until when a request that was never answered can still take effect. */
    long unansweredUntil;

    boolean keepWindow;
    @Nullable StoreRequest release;

    ClaimState(Claim claim, long sentAt) {
      this.claim = claim;
      unansweredUntil = sentAt;
      leased(sentAt);
    }

    void leased(long at) {
      leasedAt = at;
      lastWrite = at;
    }
  }
}
