package dev.lockweave.store.quorum;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.store.Claim;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.StoreReply;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** A claim on several servers: which of them have it, and how long it can be relied on. */
final class QuorumClaim {
  final Claim claim;

  private final long askedAt;
  private final Map<Member, String> runIds = new ConcurrentHashMap<>();
  private volatile long renewedAt;
  private boolean ended;

  QuorumClaim(Claim claim, long askedAt) {
    this.claim = claim;
    this.askedAt = askedAt;
    renewedAt = askedAt;
  }

  /** Less the time spent asking, and an allowance for a server's clock that runs fast. */
  long millisLeft() {
    long lease = claim.terms.leaseMillis;
    return lease - (lease / 100 + 2) - millisSince(renewedAt);
  }

  void renewed(long at) {
    if (claim.terms.renewed) {
      renewedAt = at;
    }
  }

  CompletableFuture<StoreReply> placeOn(Member member) {
    return place(claim, member);
  }

  /** Whether a server's lack of the claim is no loss: it never had it, or has restarted since. */
  boolean excuses(Member member) {
    return millisLeft() > 0 && !member.run().id.equals(runIds.get(member));
  }

  /** Gives an excused server what is left of the claim, so that it survives the next failure. */
  synchronized CompletableFuture<StoreReply> restoreOn(Member member) {
    ClaimTerms terms = claim.terms;
    long lease = terms.leaseMillis - (terms.renewed ? 0 : millisSince(askedAt));
    long window = Math.max(0, terms.windowMillis - millisSince(askedAt));
    if (ended || lease <= 0) {
      return completedFuture(StoreReply.LOST);
    }
    ClaimTerms rest = new ClaimTerms(terms.type, lease, terms.renewed, terms.permits, window);
    return place(new Claim(rest, claim.key, claim.owner, false), member);
  }

  /** No restoration follows this, so none can follow the release. */
  synchronized void end() {
    ended = true;
  }

  private CompletableFuture<StoreReply> place(Claim asked, Member member) {
    return member
        .ask(store -> store.acquire(asked))
        .thenApply(
            reply -> {
              if (reply.status == StoreReply.Status.DONE) {
                runIds.put(member, member.run().id);
              }
              return reply;
            });
  }

  private static long millisSince(long nanoTime) {
    return NANOSECONDS.toMillis(System.nanoTime() - nanoTime);
  }
}
