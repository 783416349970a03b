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
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Puts each request to every server, and answers as soon as the rest cannot change the answer. */
final class Quorum {
  final List<Member> members;
  final Duration timeout;
  final Roster roster;
  final Survey survey;
  final Lookouts lookouts;
  final Map<Claim, QuorumClaim> leases = new ConcurrentHashMap<>();

  private final ScheduledExecutorService timer =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.named("quorum"));

  Quorum(StoreSettings settings, StoreHealth health) {
    members = settings.urls.stream().map(url -> new Member(url, settings)).collect(toList());
    timeout = settings.timeout;
    roster = new Roster(members);
    survey = new Survey(members, roster, health, timer);
    lookouts = new Lookouts(members);
  }

  CompletableFuture<StoreReply> acquire(Claim claim) {
    if (roster.widenFor(claim.terms)) {
      survey.renewNotes();
    }
    Election election = new Election(this, claim);
    election.round();
    return election.result;
  }

  CompletableFuture<StoreReply> renew(Claim claim, String holder) {
    QuorumClaim lease = leases.get(claim);
    if (lease == null) {
      return completedFuture(StoreReply.LOST);
    }
    long askedAt = System.nanoTime();
    AtomicBoolean remembered = new AtomicBoolean();
    CompletableFuture<StoreReply> result = new CompletableFuture<>();
    Votes.gather(
        members,
        member -> renewOn(member, lease, holder, remembered),
        votes -> {
          boolean kept = votes.count(DONE) >= votes.majority;
          if (votes.count(EVICTED) > 0) {
            lease.end();
            result.complete(StoreReply.EVICTED);
          } else if (kept && remembered.get()) {
            if (!result.isDone()) {
              lease.renewed(askedAt);
            }
            result.complete(StoreReply.DONE);
          } else if (votes.count(LOST) + votes.count(BUSY) > votes.servers - votes.majority) {
            result.complete(StoreReply.LOST);
          } else if (votes.pending() == 0) {
            giveUp(result, votes, kept);
          }
        });
    return result;
  }

  CompletableFuture<StoreReply> release(Claim claim, boolean keepWindow) {
    QuorumClaim lease = leases.remove(claim);
    if (lease == null) {
      return completedFuture(StoreReply.LOST);
    }
    lease.end();
    CompletableFuture<StoreReply> result = new CompletableFuture<>();
    Votes.gather(
        members,
        member -> member.ask(store -> store.release(claim, keepWindow)),
        votes -> {
          long freed = votes.count(DONE);
          long missed = votes.saying(LOST).filter(member -> !lease.excuses(member)).count();
          boolean heard = votes.replies.size() >= votes.majority;
          if (votes.count(EVICTED) > 0) {
            result.complete(StoreReply.EVICTED);
          } else if (freed >= votes.majority || (heard && freed > 0 && missed == 0)) {
            int waiting =
                votes.replies.values().stream().mapToInt(reply -> reply.waiting).max().orElse(0);
            result.complete(StoreReply.released(waiting));
          } else if (votes.pending() == 0 || missed >= votes.majority) {
            boolean lost = votes.count(LOST) > votes.servers - votes.majority;
            giveUp(result, votes, heard && lost);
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
    survey.warmedUp.complete(null);
  }

  /** A restoration counts as a vote, provided that some server remembered the claim by itself. */
  private static CompletableFuture<StoreReply> renewOn(
      Member member, QuorumClaim lease, String holder, AtomicBoolean remembered) {
    return member
        .ask(store -> store.renew(lease.claim, holder))
        .thenCompose(
            reply -> {
              remembered.compareAndSet(false, reply.status == DONE);
              boolean restore = reply.status == LOST && lease.excuses(member);
              return restore ? lease.restoreOn(member) : completedFuture(reply);
            });
  }

  private static void giveUp(
      CompletableFuture<StoreReply> result, Votes votes, boolean surelyLost) {
    if (surelyLost) {
      result.complete(StoreReply.LOST);
    } else {
      result.completeExceptionally(votes.outage());
    }
  }
}
