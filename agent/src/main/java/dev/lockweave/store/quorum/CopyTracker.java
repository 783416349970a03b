package dev.lockweave.store.quorum;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.store.Claim;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.StoreReply;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Tracks which servers have a copy of a claim, and how long the copies can be relied on. */
final class CopyTracker {
  final Claim claim;

  private final long askedAt;
  private final Map<QuorumServer, String> runIds = new ConcurrentHashMap<>();
  private volatile long renewedAt;
  private boolean ended;

  CopyTracker(Claim claim, long askedAt) {
    this.claim = claim;
    this.askedAt = askedAt;
    renewedAt = askedAt;
  }

  /** The lease, less the time spent asking and an allowance for a server's clock that runs fast. */
  long millisLeft() {
    long lease = claim.terms.leaseMillis;
    return lease - (lease / 100 + 2) - millisSince(renewedAt);
  }

  void renewed(long at) {
    if (claim.terms.renewed) {
      renewedAt = at;
    }
  }

  CompletableFuture<StoreReply> acquireOn(QuorumServer member) {
    return acquire(claim, member);
  }

  /** Whether a server's lack of the claim is no loss: it never had it, or has restarted since. */
  boolean mayLackCopy(QuorumServer member) {
    return millisLeft() > 0 && !member.process().id.equals(runIds.get(member));
  }

  /**
   * Gives a server that lacks the claim what is left of it, so that it survives the next failure.
   */
  synchronized CompletableFuture<StoreReply> restoreOn(QuorumServer member) {
    ClaimTerms terms = claim.terms;
    long lease = terms.leaseMillis - (terms.renewed ? 0 : millisSince(askedAt));
    long window = Math.max(0, terms.windowMillis - millisSince(askedAt));
    if (ended || lease <= 0) {
      return completedFuture(StoreReply.LOST);
    }
    ClaimTerms rest = new ClaimTerms(terms.type, lease, terms.renewed, terms.permits, window);
    return acquire(new Claim(rest, claim.key, claim.holderText, false), member);
  }

  /** Stops copies from being put back, so that none can come after the release. */
  synchronized void end() {
    ended = true;
  }

  private CompletableFuture<StoreReply> acquire(Claim asked, QuorumServer member) {
    return member
        .ask(store -> store.acquire(asked))
        .thenApply(
            reply -> {
              if (reply.status == StoreReply.Status.DONE) {
                runIds.put(member, member.process().id);
              }
              return reply;
            });
  }

  private static long millisSince(long nanoTime) {
    return NANOSECONDS.toMillis(System.nanoTime() - nanoTime);
  }
}
