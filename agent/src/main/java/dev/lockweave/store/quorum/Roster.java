package dev.lockweave.store.quorum;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.store.Health;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.Terms;
import dev.lockweave.store.redis.Run;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;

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

  private static final String PART = "The quorum";
  private static final long SURVEY_MILLIS = 2000;
  private static final long NOTE_MILLIS = 60_000;
  private static final long STRAGGLER_MILLIS = 250;

  final CompletableFuture<Void> warmedUp = new CompletableFuture<>();

  private final List<Member> members;
  private final Health health;
  private final ScheduledExecutorService timer;
  private final int majority;
  private final Set<String> founders = ConcurrentHashMap.newKeySet();
  private final Map<Member, Run> heard = new HashMap<>();
  private final Map<Member, String> silent = new HashMap<>();
  private final Map<Member, Horizon> horizons = new HashMap<>();
  private final Set<Member> noted = new HashSet<>();
  private volatile boolean inUse;
  private volatile Horizon own = Horizon.NONE;
  private volatile Horizon fleet = Horizon.NONE;

  Roster(List<Member> members, Health health, ScheduledExecutorService timer) {
    this.members = members;
    this.health = health;
    this.timer = timer;
    majority = Votes.majorityOf(members.size());
  }

  void start() {
    for (Member member : members) {
      member.thread.scheduleWithFixedDelay(() -> survey(member), 0, SURVEY_MILLIS, MILLISECONDS);
    }
  }

  Trust trust(Member member, Terms terms) {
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

  /** Lets the fleet know how long a claim of this node can last. */
  void expect(Terms terms) {
    if (!own.covers(terms)) {
      synchronized (this) {
        own = own.and(Horizon.covering(terms));
      }
      members.forEach(this::surveySoon);
    }
  }

  void surveySoon(Member member) {
    try {
      member.thread.execute(() -> survey(member));
    } catch (RejectedExecutionException closed) {
      warmedUp.complete(null);
    }
  }

  private boolean isTwin(Member member, Run run) {
    return !run.id.isEmpty()
        && members.subList(0, members.indexOf(member)).stream()
            .anyMatch(earlier -> earlier.run().id.equals(run.id));
  }

  private void survey(Member member) {
    try {
      heard(member, member.store.registry().nodes(FLEET));
      if (inUse) {
        Horizon horizon = own;
        Duration life = Duration.ofMillis(horizon.longest() + NOTE_MILLIS);
        member.store.registry().announce(FLEET, "" + horizon, String.join(" ", founders), life);
        noted(member);
      }
    } catch (StoreException e) {
      silent(member, Votes.reason(e));
    }
    if (!member.thread.isShutdown() && review()) {
      warmedUp.complete(null);
    }
  }

  private synchronized void heard(Member member, Map<String, String> notes) {
    silent.remove(member);
    heard.put(member, member.run());
    notes.values().forEach(ids -> founders.addAll(Arrays.asList(ids.split(" ", -1))));
    inUse |= !notes.isEmpty();
    horizons.put(member, notes.keySet().stream().map(Horizon::parse).reduce(own, Horizon::and));
    fleet = horizons.values().stream().reduce(Horizon.NONE, Horizon::and);
  }

  private synchronized void noted(Member member) {
    noted.add(member);
  }

  private synchronized void silent(Member member, String why) {
    heard.remove(member);
    silent.put(member, why);
  }

  /** Acts on what is known now, and says whether nothing more is to be waited for. */
  private synchronized boolean review() {
    boolean allTried = heard.size() + silent.size() == members.size();
    if (allTried && heard.size() >= majority && !inUse) {
      heard.values().forEach(run -> founders.add(run.id));
      inUse = true;
    }
    if (heard.size() >= majority) {
      health.up(PART);
    } else if (allTried) {
      health.down(PART, Votes.reason(Votes.outage(members.size(), silent.values())));
    }
    if (inUse) {
      heard.keySet().stream().filter(m -> !noted.contains(m)).forEach(this::surveySoon);
    }
    if (!warmedUp.isDone() && noted.stream().filter(this::isSeasoned).count() >= majority) {
      timer.schedule(() -> warmedUp.complete(null), STRAGGLER_MILLIS, MILLISECONDS);
    }
    return allTried && (!inUse || noted.containsAll(heard.keySet()));
  }

  private boolean isSeasoned(Member member) {
    return founders.contains(member.run().id) || member.run().ageMillis() > fleet.longest();
  }
}
