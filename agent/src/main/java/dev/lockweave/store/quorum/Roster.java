package dev.lockweave.store.quorum;

import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.redis.Run;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Which servers can have forgotten a lock. Uptime alone cannot tell a restarted server from one of
 * a new set, so every node keeps a note on every server. Its name is the node's {@link Horizon},
 * and its text lists the founders: the processes that were running when a majority had no note, and
 * so no lock. The notes are a stored format.
 */
final class Roster {
  /** How far a server's word that a key is free can be taken. */
  enum Trust {
    FULL,
    /** It may have forgotten a window, or a longer lease, which another server would still have. */
    IF_UNOPPOSED,
    NONE
  }

  static final String FLEET = "#quorum";

  private static final long NOTE_MILLIS = 60_000;

  private final List<Member> members;
  private final Set<String> founders = ConcurrentHashMap.newKeySet();
  private final Map<Member, Horizon> horizons = new HashMap<>();
  private volatile Horizon own = Horizon.NONE;
  private volatile Horizon fleet = Horizon.NONE;

  Roster(List<Member> members) {
    this.members = members;
  }

  Trust trust(Member member, ClaimTerms terms) {
    Run run = member.run();
    if (isTwin(member, run)) {
      return Trust.NONE;
    }
    if (founders.contains(run.id)) {
      return Trust.FULL;
    }
    long age = run.ageMillis();
    if (age <= terms.leaseMillis) {
      return Trust.NONE;
    }
    return age > Math.max(own.of(terms), fleet.of(terms)) ? Trust.FULL : Trust.IF_UNOPPOSED;
  }

  /** Why a server has no vote. */
  String objection(Member member) {
    return member.run().server
        + (isTwin(member, member.run())
            ? " is a server that the quorum already has under another name"
            : " has restarted, and does not vote for one lease");
  }

  /** Whether a server has forgotten no claim that is known of. */
  boolean isSeasoned(Member member) {
    return founders.contains(member.run().id) || member.run().ageMillis() > fleet.longest();
  }

  /** Makes this node's horizon cover the terms, and says whether its note has changed. */
  boolean widenFor(ClaimTerms terms) {
    boolean beyond = !own.covers(terms);
    if (beyond) {
      synchronized (this) {
        own = own.and(Horizon.covering(terms));
      }
    }
    return beyond;
  }

  void addFounder(Run run) {
    founders.add(run.id);
  }

  void read(Member member, Map<String, String> notes) {
    notes.values().forEach(ids -> founders.addAll(Arrays.asList(ids.split(" ", -1))));
    // A server that has just come back empty must not make the fleet's horizon shrink.
    if (!notes.isEmpty()) {
      horizons.put(
          member, notes.keySet().stream().map(Horizon::parse).reduce(Horizon.NONE, Horizon::and));
      fleet = horizons.values().stream().reduce(Horizon.NONE, Horizon::and);
    }
  }

  CompletableFuture<?> leaveNote(Member member) {
    Horizon horizon = own;
    Duration life = Duration.ofMillis(horizon.longest() + NOTE_MILLIS);
    return member.store.announcing(FLEET, horizon.toString(), String.join(" ", founders), life);
  }

  private boolean isTwin(Member member, Run run) {
    return !run.id.isEmpty()
        && members.subList(0, members.indexOf(member)).stream()
            .anyMatch(earlier -> earlier.run().id.equals(run.id));
  }
}
