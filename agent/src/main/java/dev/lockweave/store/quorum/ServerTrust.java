package dev.lockweave.store.quorum;

import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.redis.ServerProcess;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Knows which servers may have lost a lock. Uptime alone cannot tell a restarted server from one of
 * a new set, so every node keeps a record on every server, which is a stored format:
 *
 * <pre>"30000 600000" = "8f1c... 52ab... 07de..."</pre>
 *
 * <p>The name is the node's longest lease and its longest window, in milliseconds. The value lists
 * the {@code run_id}s of the first processes: the servers that were running when the set was first
 * used. Those cannot have lost a lock, however young they are.
 */
final class ServerTrust {
  /** How far a server can be believed when it says that a key is free. */
  enum Trust {
    FULL,
    /** It may have forgotten a window, or a longer lease, which another server would still have. */
    IF_UNOPPOSED,
    NONE
  }

  static final String FLEET = "#quorum";

  private static final long RECORD_MILLIS = 60_000;

  private final List<QuorumServer> members;
  private final Set<String> firstProcesses = ConcurrentHashMap.newKeySet();
  private final Map<QuorumServer, LongestLifetimes> lifetimesByServer = new HashMap<>();
  private volatile LongestLifetimes own = LongestLifetimes.NONE;
  private volatile LongestLifetimes fleet = LongestLifetimes.NONE;

  ServerTrust(List<QuorumServer> members) {
    this.members = members;
  }

  Trust of(QuorumServer member, ClaimTerms terms) {
    ServerProcess process = member.process();
    if (isDuplicate(member, process)) {
      return Trust.NONE;
    }
    if (firstProcesses.contains(process.id)) {
      return Trust.FULL;
    }
    long age = process.ageMillis();
    if (age <= terms.leaseMillis) {
      return Trust.NONE;
    }
    return age > Math.max(own.of(terms), fleet.of(terms)) ? Trust.FULL : Trust.IF_UNOPPOSED;
  }

  /** Says why a server has no vote. */
  String whyNoVote(QuorumServer member) {
    return member.process().server
        + (isDuplicate(member, member.process())
            ? " is a server that the quorum already has under another name"
            : " has restarted, and does not vote for one lease");
  }

  /** Whether the server has run for as long as any lock in the fleet can last. */
  boolean remembersAllLocks(QuorumServer member) {
    return firstProcesses.contains(member.process().id)
        || member.process().ageMillis() > fleet.longest();
  }

  /** Makes this node's lifetimes cover the terms, and says whether its record has changed. */
  boolean extendFor(ClaimTerms terms) {
    boolean beyond = !own.covers(terms);
    if (beyond) {
      synchronized (this) {
        own = own.and(LongestLifetimes.forTerms(terms));
      }
    }
    return beyond;
  }

  void addFirstProcess(ServerProcess process) {
    firstProcesses.add(process.id);
  }

  void read(QuorumServer member, Map<String, String> records) {
    records.values().forEach(ids -> firstProcesses.addAll(Arrays.asList(ids.split(" ", -1))));
    // A server that has just come back empty must not make the fleet's lifetimes shrink.
    if (!records.isEmpty()) {
      lifetimesByServer.put(
          member,
          records.keySet().stream()
              .map(LongestLifetimes::parse)
              .reduce(LongestLifetimes.NONE, LongestLifetimes::and));
      fleet =
          lifetimesByServer.values().stream().reduce(LongestLifetimes.NONE, LongestLifetimes::and);
    }
  }

  CompletableFuture<?> writeRecord(QuorumServer member) {
    LongestLifetimes lifetimes = own;
    Duration lifetime = Duration.ofMillis(lifetimes.longest() + RECORD_MILLIS);
    return member.store.announceAsync(
        FLEET, lifetimes.toString(), String.join(" ", firstProcesses), lifetime);
  }

  private boolean isDuplicate(QuorumServer member, ServerProcess process) {
    return !process.id.isEmpty()
        && members.subList(0, members.indexOf(member)).stream()
            .anyMatch(earlier -> earlier.process().id.equals(process.id));
  }
}
