package dev.lockweave.store.quorum;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.store.Claim;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.quorum.AcquireVotes.Verdict;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One acquire, in as many rounds as it takes. After a split vote the claim that has the first
 * server keeps its grants, the others release theirs, and all ask again. If the same other claim is
 * there in every round, it holds the lock and some of its servers are down.
 */
final class QuorumAcquire {
  private static final int MAX_ROUNDS_UNCHANGED = 6;

  /** How long a split waits for the remaining servers, one of which may be frozen. */
  private static final long SLOW_SERVER_MICROS = 5000;

  final CompletableFuture<StoreReply> result = new CompletableFuture<>();

  private final MajorityRequests quorum;
  private final Claim claim;
  private final long askedAt = System.nanoTime();
  private final Set<String> otherHolders = new HashSet<>();
  private int unchanged;

  QuorumAcquire(MajorityRequests quorum, Claim claim) {
    this.quorum = quorum;
    this.claim = claim;
  }

  void startRound() {
    CopyTracker copies = new CopyTracker(claim, askedAt);
    CompletableFuture<AcquireVotes> closed = new CompletableFuture<>();
    quorum.watches.asking(claim.key);
    Votes.askAll(
        quorum.members,
        copies::acquireOn,
        votes -> {
          if (!closed.isDone()) {
            closeIfDecided(new AcquireVotes(votes, claim.terms, quorum.trust), closed);
          }
        });
    closed.thenAccept(count -> finishRound(count, copies));
  }

  private void closeIfDecided(AcquireVotes count, CompletableFuture<AcquireVotes> closed) {
    Verdict outcome = count.outcome();
    if (outcome == Verdict.SPLIT && count.votes.pending() > 0) {
      quorum.after(SLOW_SERVER_MICROS, MICROSECONDS, () -> closed.complete(count));
    } else if (outcome != Verdict.OPEN) {
      closed.complete(count);
    }
  }

  private void finishRound(AcquireVotes count, CopyTracker copies) {
    Verdict outcome = count.outcome();
    if (outcome == Verdict.WON && copies.millisLeft() > 0) {
      quorum.copiesByClaim.put(claim, copies);
      result.complete(StoreReply.DONE);
    } else if (outcome == Verdict.SPLIT && shouldTryAgain(count)) {
      if (!count.hasFirstServer()) {
        undo(count);
      }
      long pause = ThreadLocalRandom.current().nextLong(1000, 2000) << unchanged;
      quorum.after(pause, MICROSECONDS, this::startRound);
    } else if (outcome == Verdict.SPLIT || outcome == Verdict.TAKEN) {
      undo(count);
      quorum.watches.refused(claim.key, count.refusingServers());
      result.complete(count.busyReply());
    } else {
      undo(count);
      result.completeExceptionally(outcome == Verdict.WON ? tooLate() : count.outage());
    }
  }

  private boolean shouldTryAgain(AcquireVotes count) {
    unchanged = otherHolders.addAll(count.otherHolders.keySet()) ? 0 : unchanged + 1;
    long limitMillis = Math.min(quorum.timeout.toMillis(), claim.terms.leaseMillis) / 2;
    return unchanged < MAX_ROUNDS_UNCHANGED
        && System.nanoTime() - askedAt < MILLISECONDS.toNanos(limitMillis);
  }

  /** Releases on the servers that have yet to answer too, as each keeps requests in order. */
  private void undo(AcquireVotes count) {
    for (QuorumServer member : quorum.members) {
      if (count.votes.serversThatSaid(StoreReply.Status.BUSY).noneMatch(member::equals)) {
        member.ask(store -> store.release(claim, false));
      }
    }
  }

  private StoreException tooLate() {
    return new StoreException(
        "A majority of the Redis servers took longer to answer than the lease of "
            + Printable.duration(Duration.ofMillis(claim.terms.leaseMillis)));
  }
}
