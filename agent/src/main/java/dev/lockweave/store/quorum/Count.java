package dev.lockweave.store.quorum;

import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;

import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.quorum.Roster.Trust;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The votes on an acquire, weighed by how far each server can be trusted. */
final class Count {
  /** What the votes come to. */
  enum Outcome {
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
  final Map<String, Set<Member>> rivals = new HashMap<>();

  private final List<Member> voters = new ArrayList<>();
  private final List<String> reasons;
  private int sure;
  private int unopposed;

  Count(Votes votes, ClaimTerms terms, Roster roster) {
    this.votes = votes;
    reasons = new ArrayList<>(votes.failures.values());
    votes.replies.forEach(
        (member, reply) -> {
          Trust trust = roster.trust(member, terms);
          if (reply.status == BUSY) {
            rivals.computeIfAbsent(reply.holder, holder -> new HashSet<>()).add(member);
          } else if (trust == Trust.FULL) {
            sure++;
          } else if (trust == Trust.IF_UNOPPOSED) {
            unopposed++;
          } else {
            reasons.add(roster.objection(member));
            return;
          }
          voters.add(member);
        });
  }

  Outcome outcome() {
    int yes = sure + (votes.pending() == 0 && rivals.isEmpty() ? unopposed : 0);
    if (yes >= votes.majority) {
      return Outcome.WON;
    }
    if (voters.size() + votes.pending() < votes.majority) {
      return Outcome.NO_MAJORITY;
    }
    if (rivals.isEmpty() || voters.size() < votes.majority) {
      return Outcome.OPEN;
    }
    return obstacles().size() >= votes.majority ? Outcome.TAKEN : Outcome.SPLIT;
  }

  /** The servers of the rival who has the most. */
  Set<Member> obstacles() {
    return Collections.max(rivals.values(), Comparator.comparingInt(Set::size));
  }

  StoreReply refusal() {
    Set<Member> obstacles = obstacles();
    return votes.replies.entrySet().stream()
        .filter(vote -> obstacles.contains(vote.getKey()))
        .map(Map.Entry::getValue)
        .min(Comparator.comparingLong(reply -> reply.ttlMillis))
        .orElseThrow(IllegalStateException::new);
  }

  /** Whether the claim has the first server, in an order that is the same on every node. */
  boolean leads() {
    Member first = Collections.min(voters, Comparator.comparing(member -> member.run().id));
    return votes.saying(DONE).anyMatch(first::equals);
  }

  StoreException outage() {
    return Votes.outage(votes.servers, reasons);
  }
}
