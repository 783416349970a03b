package dev.lockweave.store.quorum;

import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;

import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.quorum.ServerTrust.Trust;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The votes on an acquire, counted by how far each server can be trusted. */
final class AcquireVotes {
  /** The result so far. */
  enum Verdict {
    WON,
    /** A majority has the same other holder. */
    TAKEN,
    /** A majority has answered, but agrees on nobody. */
    SPLIT,
    NO_MAJORITY,
    OPEN
  }

  final Votes votes;

  /** The servers that have each other holder. */
  final Map<String, Set<QuorumServer>> otherHolders = new HashMap<>();

  private final List<QuorumServer> voters = new ArrayList<>();
  private final List<String> reasons;
  private int trustedGrants;
  private int conditionalGrants;

  AcquireVotes(Votes votes, ClaimTerms terms, ServerTrust trust) {
    this.votes = votes;
    reasons = new ArrayList<>(votes.failures.values());
    votes.replies.forEach(
        (member, reply) -> {
          Trust level = trust.of(member, terms);
          if (reply.status == BUSY) {
            otherHolders.computeIfAbsent(reply.holder, holder -> new HashSet<>()).add(member);
          } else if (level == Trust.FULL) {
            trustedGrants++;
          } else if (level == Trust.IF_UNOPPOSED) {
            conditionalGrants++;
          } else {
            reasons.add(trust.whyNoVote(member));
            return;
          }
          voters.add(member);
        });
  }

  Verdict outcome() {
    int yes =
        trustedGrants + (votes.pending() == 0 && otherHolders.isEmpty() ? conditionalGrants : 0);
    if (yes >= votes.majority) {
      return Verdict.WON;
    }
    if (voters.size() + votes.pending() < votes.majority) {
      return Verdict.NO_MAJORITY;
    }
    if (otherHolders.isEmpty() || voters.size() < votes.majority) {
      return Verdict.OPEN;
    }
    return refusingServers().size() >= votes.majority ? Verdict.TAKEN : Verdict.SPLIT;
  }

  /** The servers of the other holder that has the most of them. */
  Set<QuorumServer> refusingServers() {
    return Collections.max(otherHolders.values(), Comparator.comparingInt(Set::size));
  }

  StoreReply busyReply() {
    Set<QuorumServer> refusingServers = refusingServers();
    return votes.replies.entrySet().stream()
        .filter(vote -> refusingServers.contains(vote.getKey()))
        .map(Map.Entry::getValue)
        .min(Comparator.comparingLong(reply -> reply.ttlMillis))
        .orElseThrow(IllegalStateException::new);
  }

  /** Whether the first server granted the claim, in an order that is the same on every node. */
  boolean hasFirstServer() {
    QuorumServer first =
        Collections.min(voters, Comparator.comparing(member -> member.process().id));
    return votes.serversThatSaid(DONE).anyMatch(first::equals);
  }

  StoreException outage() {
    return Votes.outage(votes.servers, reasons);
  }
}
