package dev.lockweave.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Claims for tests of stores, and ways to wait on them. */
public final class Claims {
  /** A lease that no test outlasts. */
  public static final long LONG = 600_000;

  private static final NodeIdentity NODE = new NodeIdentity("test", "host", "1");

  private Claims() {}

  /** A key that nothing else uses. */
  public static String key() {
    return "lockweave:test:" + UUID.randomUUID();
  }

  public static String holder() {
    return HolderInfo.text(NODE, "test", "main");
  }

  public static Claim claim(ClaimTerms terms, String key) {
    return new Claim(terms, key, holder(), true);
  }

  /** With a renewed lease; a semaphore has one permit, and a window is as long as the lease. */
  public static Claim claim(LockType type, String key, long lease) {
    return claim(new ClaimTerms(type, lease, true, 1, type.hasWindow() ? lease : 0), key);
  }

  public static Claim claim(LockType type, String key) {
    return claim(type, key, LONG);
  }

  public static Claim exclusive(String key) {
    return claim(LockType.EXCLUSIVE, key);
  }

  public static StoreRequest acquireRequest(Claim claim) {
    return new StoreRequest(StoreRequest.Kind.ACQUIRE, claim, claim.holderText, false);
  }

  public static StoreReply.Status status(CompletableFuture<StoreReply> reply) {
    return reply.orTimeout(60, TimeUnit.SECONDS).join().status;
  }

  /** Acquires a claim that nothing stands in the way of. */
  public static Claim take(LockStore store, Claim claim) {
    assertThat(status(store.acquire(claim))).isEqualTo(StoreReply.Status.DONE);
    return claim;
  }

  /** Releases a claim that must still stand. */
  public static void free(LockStore store, Claim claim) {
    assertThat(status(store.release(claim, false))).isEqualTo(StoreReply.Status.DONE);
  }

  public static StoreReply.Status renew(LockStore store, Claim claim) {
    return status(store.renew(claim, claim.holderText));
  }

  /** Asks until the claim is granted. A quorum fails a grant that took as long as its lease. */
  public static void takeWhenFree(LockStore store, Claim claim) {
    eventually()
        .until(() -> store.acquire(claim).exceptionally(e -> null).join() == StoreReply.DONE);
  }

  /** Counts the wake-ups of a watch that is in force, after the one that says so. */
  public static AtomicInteger wakeUps(LockStore store, Claim claim) {
    var count = new AtomicInteger(-1);
    store.watch(claim, count::incrementAndGet);
    eventually().until(() -> count.get() >= 0);
    return count;
  }

  public static ConditionFactory eventually() {
    return Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(60));
  }

  public static long millisSince(long nanoTime) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanoTime);
  }
}
