package dev.lockweave.store.quorum;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.store.Claim;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.quorum.Count.Outcome;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One acquire. After a split vote the claim that leads keeps its servers, the others give theirs
 * back, and all ask again. A rival who stays put through all the rounds is a holder, some of whose
 * servers are away.
 */
final class Election {
  private static final int MOST_ROUNDS_UNCHANGED = 6;

  /** How long a split waits for the remaining servers, one of which may be frozen. */
  private static final long STRAGGLER_MICROS = 5000;

  final CompletableFuture<StoreReply> result = new CompletableFuture<>();

  private final Quorum quorum;
  private final Claim claim;
  private final long askedAt = System.nanoTime();
  private final Set<String> rivals = new HashSet<>();
  private int unchanged;

  Election(Quorum quorum, Claim claim) {
    this.quorum = quorum;
    this.claim = claim;
  }

  void round() {
    QuorumClaim lease = new QuorumClaim(claim, askedAt);
    CompletableFuture<Count> closed = new CompletableFuture<>();
    quorum.lookouts.asking(claim.key);
    Votes.gather(
        quorum.members,
        lease::placeOn,
        votes -> {
          if (!closed.isDone()) {
            consider(new Count(votes, claim.terms, quorum.roster), closed);
          }
        });
    closed.thenAccept(count -> conclude(count, lease));
  }

  private void consider(Count count, CompletableFuture<Count> closed) {
    Outcome outcome = count.outcome();
    if (outcome == Outcome.SPLIT && count.votes.pending() > 0) {
      quorum.after(STRAGGLER_MICROS, MICROSECONDS, () -> closed.complete(count));
    } else if (outcome != Outcome.OPEN) {
      closed.complete(count);
    }
  }

  private void conclude(Count count, QuorumClaim lease) {
    Outcome outcome = count.outcome();
    if (outcome == Outcome.WON && lease.millisLeft() > 0) {
      quorum.leases.put(claim, lease);
      result.complete(StoreReply.DONE);
    } else if (outcome == Outcome.SPLIT && isWorthAnotherRound(count)) {
      if (!count.leads()) {
        undo(count);
      }
      long pause = ThreadLocalRandom.current().nextLong(1000, 2000) << unchanged;
      quorum.after(pause, MICROSECONDS, this::round);
    } else if (outcome == Outcome.SPLIT || outcome == Outcome.TAKEN) {
      undo(count);
      quorum.lookouts.refused(claim.key, count.obstacles());
      result.complete(count.refusal());
    } else {
      undo(count);
      result.completeExceptionally(outcome == Outcome.WON ? tooLate() : count.outage());
    }
  }

  private boolean isWorthAnotherRound(Count count) {
    unchanged = rivals.addAll(count.rivals.keySet()) ? 0 : unchanged + 1;
    long patience = Math.min(quorum.timeout.toMillis(), claim.terms.leaseMillis) / 2;
    return unchanged < MOST_ROUNDS_UNCHANGED
        && System.nanoTime() - askedAt < MILLISECONDS.toNanos(patience);
  }

  /** Also on the servers that have yet to answer: each keeps the order of requests. */
  private void undo(Count count) {
    for (Member member : quorum.members) {
      if (count.votes.saying(StoreReply.Status.BUSY).noneMatch(member::equals)) {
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
