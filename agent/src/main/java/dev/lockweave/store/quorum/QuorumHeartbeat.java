package dev.lockweave.store.quorum;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.redis.ServerProcess;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** Reads and rewrites {@link ServerTrust}'s records on each server, on the timer's thread. */
final class QuorumHeartbeat {
  private static final String HEALTH_PART = "The quorum";
  private static final long PERIOD_MILLIS = 2000;

  /** How long a node that could start waits for the remaining servers. */
  private static final long SLOW_SERVER_MILLIS = 250;

  final CompletableFuture<Void> warmedUp = new CompletableFuture<>();

  private final List<QuorumServer> members;
  private final ServerTrust trust;
  private final StoreHealth health;
  private final ScheduledExecutorService timer;
  private final int majority;
  private final Set<QuorumServer> asked = new HashSet<>();
  private final Map<QuorumServer, ServerProcess> answered = new HashMap<>();
  private final Map<QuorumServer, String> failed = new HashMap<>();
  private final Set<QuorumServer> recorded = new HashSet<>();
  private volatile boolean inUse;

  QuorumHeartbeat(
      List<QuorumServer> members,
      ServerTrust trust,
      StoreHealth health,
      ScheduledExecutorService timer) {
    this.members = members;
    this.trust = trust;
    this.health = health;
    this.timer = timer;
    majority = Votes.majorityOf(members.size());
  }

  void start() {
    Runnable all = DaemonThreads.loggingErrors(() -> members.forEach(this::poll));
    timer.scheduleWithFixedDelay(all, 0, PERIOD_MILLIS, MILLISECONDS);
  }

  void pollSoon(QuorumServer member) {
    warmedUp.thenRunAsync(() -> poll(member), timer);
  }

  /** Callable from any thread. No record is written until the first processes are known. */
  void rewriteRecords() {
    if (inUse) {
      members.forEach(trust::writeRecord);
    }
  }

  private void poll(QuorumServer member) {
    if (asked.add(member)) {
      member
          .store
          .nodesAsync(ServerTrust.FLEET)
          .thenComposeAsync(records -> read(member, records), timer)
          .whenCompleteAsync((done, failure) -> polled(member, failure), timer);
    }
  }

  private CompletableFuture<Void> read(QuorumServer member, Map<String, String> records) {
    failed.remove(member);
    answered.put(member, member.process());
    trust.read(member, records);
    inUse |= !records.isEmpty();
    return inUse
        ? trust.writeRecord(member).thenRunAsync(() -> recorded.add(member), timer)
        : completedFuture(null);
  }

  private void polled(QuorumServer member, @Nullable Throwable failure) {
    asked.remove(member);
    if (failure != null) {
      answered.remove(member);
      failed.put(member, Votes.reason(failure));
    }
    boolean allTried = answered.size() + failed.size() == members.size();
    if (answered.size() >= majority) {
      health.markUp(HEALTH_PART);
    } else if (allTried && !timer.isShutdown()) {
      health.markDown(HEALTH_PART, Votes.reason(Votes.outage(members.size(), failed.values())));
    }
    if (!inUse && allTried && answered.size() >= majority) {
      answered.values().forEach(trust::addFirstProcess);
      inUse = true;
    }
    if (inUse) {
      answered.keySet().stream().filter(each -> !recorded.contains(each)).forEach(this::poll);
    }
    if (allTried && (!inUse || recorded.containsAll(answered.keySet()))) {
      warmedUp.complete(null);
    } else if (recorded.stream().filter(trust::remembersAllLocks).count() >= majority) {
      timer.schedule(() -> warmedUp.complete(null), SLOW_SERVER_MILLIS, MILLISECONDS);
    }
  }
}
