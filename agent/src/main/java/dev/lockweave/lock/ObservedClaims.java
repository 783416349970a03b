package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.store.Claim;
import dev.lockweave.store.StoreReply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Claims the keys of observed calls in the store, whose reply says whether a call overlaps another.
 * The store keeps each key's requests in order, so calls that follow each other never count. Only
 * the timer's thread uses this class.
 *
 * <p>Most calls begin and end within one batch, with no other call on their key in between. Such a
 * short call is claimed and released at once, and the short calls that follow it share its reply.
 * So a hot key costs the store little, however often it is called.
 */
final class ObservedClaims {
  /** Replies are shared for longer as more keys are in use, which limits the store's load. */
  private static final long SHARING_NANOS_PER_KEY = MICROSECONDS.toNanos(100);

  private static final long MAX_SHARING_NANOS = MILLISECONDS.toNanos(50);
  private static final Duration SWEEP_INTERVAL = Duration.ofMillis(50);

  private final LockContext context;

  /** By key: the call that began last, for as long as it may turn out to be a short one. */
  private final Map<String, Observation> unsent = new HashMap<>();

  private final Map<Observation, SentClaim> running = new HashMap<>();

  /** By key: the claim of a short call, if it is the last thing that the store was sent. */
  private Map<String, SentClaim> shared = new HashMap<>();

  private long sharedSince = System.nanoTime();
  private @Nullable Future<?> sweeps;

  ObservedClaims(LockContext context) {
    this.context = context;
  }

  /** Forgets the shared replies if they are old. */
  void beginBatch() {
    long now = System.nanoTime();
    if (now - sharedSince >= Math.min(shared.size() * SHARING_NANOS_PER_KEY, MAX_SHARING_NANOS)) {
      shared = new HashMap<>();
      sharedSince = now;
    }
  }

  void startOrEnd(Observation call) {
    if (!call.startSeen) {
      call.startSeen = true;
      start(call);
      return;
    }
    try {
      call.recordHoldTime();
      end(call);
    } catch (RuntimeException | Error cutShort) {
      // Its claim is no longer renewed, and so expires.
      call.finish();
      throw cutShort;
    }
  }

  /** The calls that have not ended by now are not short ones. */
  void endBatch() {
    for (Iterator<Observation> calls = unsent.values().iterator(); calls.hasNext(); ) {
      Observation call = calls.next();
      calls.remove();
      claimUntilEnd(call);
    }
  }

  private void start(Observation call) {
    Observation earlier = unsent.put(call.key(), call);
    if (earlier != null) {
      claimUntilEnd(earlier);
    }
  }

  private void end(Observation call) {
    SentClaim sent = running.remove(call);
    Observation last = unsent.remove(call.key());
    if (!call.equals(last)) {
      if (last != null) {
        claimUntilEnd(last);
      }
      if (sent != null) {
        release(call, sent);
      } else {
        call.finish();
      }
    } else if (call.spec.type().hasWindow()) {
      // Each call of such a rule changes what the store tells the next one.
      release(call, claim(call));
    } else {
      checkShortCall(call);
    }
  }

  private void checkShortCall(Observation call) {
    SentClaim earlier = shared.get(call.key());
    if (earlier != null && earlier.answers(call)) {
      earlier
          .reply
          .whenComplete((reply, outage) -> call.recordFinding(reply))
          .whenComplete((done, failure) -> call.finish());
    } else {
      SentClaim sent = claim(call);
      release(call, sent);
      shared.put(call.key(), sent);
    }
  }

  private void claimUntilEnd(Observation call) {
    if (sweeps == null) {
      sweeps = context.timer.every(SWEEP_INTERVAL, this::sweep);
    }
    running.put(call, claim(call));
  }

  private SentClaim claim(Observation call) {
    shared.remove(call.key());
    String holder = context.holderText(call.spec, call.threadName);
    Claim claim = new Claim(call.spec.terms, call.key(), holder, false);
    CompletableFuture<StoreReply> reply = context.store.acquire(claim);
    reply.whenComplete((answer, outage) -> call.recordFinding(answer));
    return new SentClaim(claim, reply);
  }

  private void release(Observation call, SentClaim sent) {
    shared.remove(call.key());
    CompletableFuture<StoreReply> reply = context.store.release(sent.claim, call.keepsWindow());
    context.pendingReleases.sent();
    reply.whenComplete(
        (answer, outage) -> {
          context.pendingReleases.answered();
          call.finish();
        });
  }

  /** Renews the claims of long calls, and ends those whose own end an error has cut short. */
  private void sweep() {
    long now = System.nanoTime();
    for (Observation call : new ArrayList<>(running.keySet())) {
      if (call.isAbandoned()) {
        call.calls.releaseAbandoned();
      }
    }
    running.values().forEach(sent -> sent.renewIfDue(now));
  }

  private final class SentClaim {
    final Claim claim;
    final CompletableFuture<StoreReply> reply;
    private long renewedAt = System.nanoTime();

    SentClaim(Claim claim, CompletableFuture<StoreReply> reply) {
      this.claim = claim;
      this.reply = reply;
    }

    /** Rules with one name may differ: a writer overlaps a call that a reader does not. */
    boolean answers(Observation call) {
      return claim.terms.type == call.spec.type() && claim.terms.permits == call.spec.terms.permits;
    }

    void renewIfDue(long now) {
      long interval = MILLISECONDS.toNanos(claim.terms.leaseMillis) / 3;
      if (claim.terms.renewed && now - renewedAt >= interval) {
        renewedAt = now;
        context.store.renew(claim, claim.holderText);
      }
    }
  }
}
