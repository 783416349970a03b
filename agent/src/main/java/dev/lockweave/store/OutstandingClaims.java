package dev.lockweave.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.store.StoreRequest.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The claims of this node that stand, or may stand, in the store. */
final class OutstandingClaims {
  private final Map<Claim, Entry> entries = new LinkedHashMap<>();
  private final long timeoutNanos;

  OutstandingClaims(Duration timeout) {
    timeoutNanos = timeout.toNanos();
  }

  void answered(StoreRequest request, StoreReply reply) {
    boolean done = reply.status == StoreReply.Status.DONE;
    if (request.kind == Kind.ACQUIRE) {
      if (done) {
        entry(request).leased(request.sentAt);
      }
      return;
    }
    Entry entry = entries.get(request.claim);
    if (entry == null) {
      return;
    }
    if (entry.owed) {
      // Only a release that left after a stray request's deadline is sure to come after it.
      if (request.kind == Kind.RELEASE && request.sentAt - entry.strayUntil >= 0) {
        entries.remove(request.claim);
      }
    } else if (request.kind == Kind.RELEASE || !done) {
      if (entry.strayUntil - request.sentAt > 0) {
        entry.owe(request.keepWindow);
      } else {
        entries.remove(request.claim);
      }
    } else if (request.kind == Kind.RENEW && request.claim.terms.renewed) {
      entry.leased(request.sentAt);
    }
  }

  void failed(StoreRequest request, boolean onItsWay) {
    boolean mayBeGranted = request.kind == Kind.ACQUIRE && request.sent;
    Entry entry = mayBeGranted ? entry(request) : entries.get(request.claim);
    if (entry == null) {
      return;
    }
    if (request.sent && request.kind != Kind.RELEASE) {
      entry.lastWrite = request.deadline;
    }
    if (request.sent && onItsWay && request.kind != Kind.RENEW) {
      entry.strayUntil = request.deadline;
    }
    if (mayBeGranted || request.kind == Kind.RELEASE) {
      entry.owe(request.keepWindow);
    }
  }

  boolean isBeingUndone(Claim claim) {
    Entry entry = entries.get(claim);
    return entry != null && entry.owed;
  }

  /** The releases to try again. Forgets the claims that have expired by themselves. */
  List<StoreRequest> releasesDue() {
    long now = System.nanoTime();
    entries.values().removeIf(entry -> now - entry.lastWrite - timeoutNanos > entry.lifeNanos());
    List<StoreRequest> due = new ArrayList<>();
    for (Entry entry : entries.values()) {
      if (entry.owed && (entry.release == null || entry.release.ended)) {
        entry.release =
            new StoreRequest(Kind.RELEASE, entry.claim, entry.claim.owner, entry.keepWindow);
        due.add(entry.release);
      }
    }
    return due;
  }

  /** The live claims on these keys, oldest first, each with the time that it has left. */
  List<Claim> remainders(Predicate<String> keys) {
    long now = System.nanoTime();
    List<Claim> live = new ArrayList<>();
    for (Entry entry : entries.values()) {
      Claim claim = entry.claim;
      ClaimTerms terms = claim.terms;
      long lease = terms.leaseMillis - NANOSECONDS.toMillis(now - entry.leasedAt);
      long window = Math.max(0, terms.windowMillis - NANOSECONDS.toMillis(now - entry.grantedAt));
      if (!entry.owed && lease > 0 && keys.test(claim.key)) {
        ClaimTerms left = new ClaimTerms(terms.type, lease, terms.renewed, terms.permits, window);
        live.add(new Claim(left, claim.key, claim.owner, false));
      }
    }
    return live;
  }

  private Entry entry(StoreRequest request) {
    return entries.computeIfAbsent(request.claim, claim -> new Entry(claim, request.sentAt));
  }

  private static final class Entry {
    final Claim claim;
    final long grantedAt;
    long leasedAt;
    long lastWrite;

    /** Until when a request that was never answered can still take effect. */
    long strayUntil;

    /** Whether the claim has ended, and the store has yet to confirm its release. */
    boolean owed;

    boolean keepWindow;
    @Nullable StoreRequest release;

    Entry(Claim claim, long grantedAt) {
      this.claim = claim;
      this.grantedAt = grantedAt;
      strayUntil = grantedAt;
      leased(grantedAt);
    }

    void leased(long at) {
      leasedAt = at;
      lastWrite = at;
    }

    void owe(boolean keepWindow) {
      if (!owed) {
        owed = true;
        this.keepWindow = keepWindow;
      }
    }

    long lifeNanos() {
      return MILLISECONDS.toNanos(Math.max(claim.terms.leaseMillis, claim.terms.windowMillis));
    }
  }
}
