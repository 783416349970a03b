package dev.lockweave.store.quorum;

import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.StoreReply.Status.EVICTED;
import static dev.lockweave.store.StoreReply.Status.LOST;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toList;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.Claim;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Sends each request to every server, and answers as soon as the rest cannot change the answer. */
final class MajorityRequests {
  final List<QuorumServer> members;
  final Duration timeout;
  final ServerTrust trust;
  final QuorumHeartbeat heartbeat;
  final QuorumWatches watches;
  final Map<Claim, CopyTracker> copiesByClaim = new ConcurrentHashMap<>();

  private final ScheduledExecutorService timer = DaemonThreads.scheduler("quorum");

  MajorityRequests(StoreSettings settings, StoreHealth health) {
    members = settings.urls.stream().map(url -> new QuorumServer(url, settings)).collect(toList());
    timeout = settings.timeout;
    trust = new ServerTrust(members);
    heartbeat = new QuorumHeartbeat(members, trust, health, timer);
    watches = new QuorumWatches(members);
  }

  CompletableFuture<StoreReply> acquire(Claim claim) {
    if (trust.extendFor(claim.terms)) {
      heartbeat.rewriteRecords();
    }
    QuorumAcquire acquire = new QuorumAcquire(this, claim);
    acquire.startRound();
    return acquire.result;
  }

  CompletableFuture<StoreReply> renew(Claim claim, String holder) {
    CopyTracker copies = copiesByClaim.get(claim);
    if (copies == null) {
      return completedFuture(StoreReply.LOST);
    }
    long askedAt = System.nanoTime();
    AtomicBoolean anyServerHadIt = new AtomicBoolean();
    CompletableFuture<StoreReply> result = new CompletableFuture<>();
    Votes.askAll(
        members,
        member -> renewOn(member, copies, holder, anyServerHadIt),
        votes -> {
          boolean kept = votes.count(DONE) >= votes.majority;
          if (votes.count(EVICTED) > 0) {
            copies.end();
            result.complete(StoreReply.EVICTED);
          } else if (kept && anyServerHadIt.get()) {
            if (!result.isDone()) {
              copies.renewed(askedAt);
            }
            result.complete(StoreReply.DONE);
          } else if (votes.count(LOST) + votes.count(BUSY) > votes.servers - votes.majority) {
            result.complete(StoreReply.LOST);
          } else if (votes.pending() == 0) {
            failOrReportLost(result, votes, kept);
          }
        });
    return result;
  }

  CompletableFuture<StoreReply> release(Claim claim, boolean keepWindow) {
    CopyTracker copies = copiesByClaim.remove(claim);
    if (copies == null) {
      return completedFuture(StoreReply.LOST);
    }
    copies.end();
    CompletableFuture<StoreReply> result = new CompletableFuture<>();
    Votes.askAll(
        members,
        member -> member.ask(store -> store.release(claim, keepWindow)),
        votes -> {
          long freed = votes.count(DONE);
          long missed =
              votes.serversThatSaid(LOST).filter(member -> !copies.mayLackCopy(member)).count();
          boolean answered = votes.replies.size() >= votes.majority;
          if (votes.count(EVICTED) > 0) {
            result.complete(StoreReply.EVICTED);
          } else if (freed >= votes.majority || (answered && freed > 0 && missed == 0)) {
            int waiting =
                votes.replies.values().stream().mapToInt(reply -> reply.waiting).max().orElse(0);
            result.complete(StoreReply.released(waiting));
          } else if (votes.pending() == 0 || missed >= votes.majority) {
            boolean lost = votes.count(LOST) > votes.servers - votes.majority;
            failOrReportLost(result, votes, answered && lost);
          }
        });
    return result;
  }

  /** Once closed, it runs the task at once, and the closed servers then fail the request. */
  void after(long delay, TimeUnit unit, Runnable task) {
    try {
      timer.schedule(task, delay, unit);
    } catch (RejectedExecutionException closed) {
      task.run();
    }
  }

  void close() {
    timer.shutdown();
    members.forEach(member -> member.store.close());
    heartbeat.warmedUp.complete(null);
  }

  /** A copy that is put back counts as a vote, provided that some server still had the claim. */
  private static CompletableFuture<StoreReply> renewOn(
      QuorumServer member, CopyTracker copies, String holder, AtomicBoolean anyServerHadIt) {
    return member
        .ask(store -> store.renew(copies.claim, holder))
        .thenCompose(
            reply -> {
              anyServerHadIt.compareAndSet(false, reply.status == DONE);
              boolean restore = reply.status == LOST && copies.mayLackCopy(member);
              return restore ? copies.restoreOn(member) : completedFuture(reply);
            });
  }

  private static void failOrReportLost(
      CompletableFuture<StoreReply> result, Votes votes, boolean certainlyLost) {
    if (certainlyLost) {
      result.complete(StoreReply.LOST);
    } else {
      result.completeExceptionally(votes.outage());
    }
  }
}
