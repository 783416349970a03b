package dev.lockweave.store.quorum;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.redis.Run;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** Reads and renews the {@link Roster}'s notes on each server. It lives on the timer's thread. */
final class Survey {
  private static final String PART = "The quorum";
  private static final long PERIOD_MILLIS = 2000;

  /** How long a node that could start waits for the remaining servers. */
  private static final long STRAGGLER_MILLIS = 250;

  final CompletableFuture<Void> warmedUp = new CompletableFuture<>();

  private final List<Member> members;
  private final Roster roster;
  private final StoreHealth health;
  private final ScheduledExecutorService timer;
  private final int majority;
  private final Set<Member> asked = new HashSet<>();
  private final Map<Member, Run> heard = new HashMap<>();
  private final Map<Member, String> silent = new HashMap<>();
  private final Set<Member> noted = new HashSet<>();
  private volatile boolean inUse;

  Survey(List<Member> members, Roster roster, StoreHealth health, ScheduledExecutorService timer) {
    this.members = members;
    this.roster = roster;
    this.health = health;
    this.timer = timer;
    majority = Votes.majorityOf(members.size());
  }

  void start() {
    Runnable all = DaemonThreads.survivable(() -> members.forEach(this::visit));
    timer.scheduleWithFixedDelay(all, 0, PERIOD_MILLIS, MILLISECONDS);
  }

  void soon(Member member) {
    warmedUp.thenRunAsync(() -> visit(member), timer);
  }

  /** From any thread. A first note must wait for the founders, or the set would have none. */
  void renewNotes() {
    if (inUse) {
      members.forEach(roster::leaveNote);
    }
  }

  private void visit(Member member) {
    if (asked.add(member)) {
      member
          .store
          .listing(Roster.FLEET)
          .thenComposeAsync(notes -> read(member, notes), timer)
          .whenCompleteAsync((done, failure) -> visited(member, failure), timer);
    }
  }

  private CompletableFuture<Void> read(Member member, Map<String, String> notes) {
    silent.remove(member);
    heard.put(member, member.run());
    roster.read(member, notes);
    inUse |= !notes.isEmpty();
    return inUse
        ? roster.leaveNote(member).thenRunAsync(() -> noted.add(member), timer)
        : completedFuture(null);
  }

  private void visited(Member member, @Nullable Throwable failure) {
    asked.remove(member);
    if (failure != null) {
      heard.remove(member);
      silent.put(member, Votes.reason(failure));
    }
    boolean allTried = heard.size() + silent.size() == members.size();
    if (heard.size() >= majority) {
      health.up(PART);
    } else if (allTried && !timer.isShutdown()) {
      health.down(PART, Votes.reason(Votes.outage(members.size(), silent.values())));
    }
    if (!inUse && allTried && heard.size() >= majority) {
      heard.values().forEach(roster::addFounder);
      inUse = true;
    }
    if (inUse) {
      heard.keySet().stream().filter(each -> !noted.contains(each)).forEach(this::visit);
    }
    if (allTried && (!inUse || noted.containsAll(heard.keySet()))) {
      warmedUp.complete(null);
    } else if (noted.stream().filter(roster::isSeasoned).count() >= majority) {
      timer.schedule(() -> warmedUp.complete(null), STRAGGLER_MILLIS, MILLISECONDS);
    }
  }
}
