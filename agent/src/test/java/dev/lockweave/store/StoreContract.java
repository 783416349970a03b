package dev.lockweave.store;

import static dev.lockweave.store.Claims.LONG;
import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.holder;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.millisSince;
import static dev.lockweave.store.Claims.renew;
import static dev.lockweave.store.Claims.status;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Claims.takeWhenFree;
import static dev.lockweave.store.Claims.wakeUps;
import static dev.lockweave.store.LockType.DEDUPE;
import static dev.lockweave.store.LockType.EXCLUSIVE;
import static dev.lockweave.store.LockType.ONCE;
import static dev.lockweave.store.LockType.READ;
import static dev.lockweave.store.LockType.WRITE;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.StoreReply.Status.EVICTED;
import static dev.lockweave.store.StoreReply.Status.LOST;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What every store does. One that keeps every type extends {@link AllTypesContract} instead. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class StoreContract {
  protected LockStore here;
  protected LockStore there;

  /** Opens another node's client of the same locks. */
  protected abstract LockStore open();

  protected List<LockType> types() {
    return List.of(EXCLUSIVE, DEDUPE, ONCE);
  }

  @BeforeAll
  protected void openTwoNodes() {
    here = open();
    there = open();
    here.warmedUp().join();
    there.warmedUp().join();
  }

  @AfterAll
  protected void closeTheNodes() {
    here.close();
    there.close();
  }

  @Test
  protected void aHeldKeyIsBusyAndNamesItsHolderUntilItIsReleased() {
    for (LockType type : types()) {
      Claim first = take(here, claim(type, key()));
      Claim second = rivalOf(first);

      StoreReply busy = there.acquire(second).join();

      assertThat(busy.status).as("%s", type).isEqualTo(BUSY);
      assertThat(busy.holder).isEqualTo(first.holderText);
      assertThat(busy.ttlMillis).isBetween(LONG / 2, LONG + 1);
      free(here, first);
      free(there, take(there, second));
    }
  }

  @Test
  protected void askingTwiceNeedsOnlyOneRelease() {
    for (LockType type : types()) {
      Claim claim = take(here, take(here, claim(type, key())));
      free(here, claim);
      take(there, rivalOf(claim));
    }
  }

  @Test
  protected void aLeaseExpiresAndItsLateHolderLeavesTheNextOneAlone() {
    for (LockType type : types()) {
      long start = System.nanoTime();
      Claim dead = claim(type, key(), 150);
      takeWhenFree(here, dead);
      Claim next = rivalOf(dead);

      takeWhenFree(there, next);

      assertThat(millisSince(start)).as("%s", type).isGreaterThanOrEqualTo(148);
      assertThat(renew(here, dead)).isEqualTo(LOST);
      assertThat(status(here.release(dead, false))).isEqualTo(LOST);
      assertThat(renew(there, next)).isEqualTo(DONE);
    }
  }

  @Test
  protected void renewalExtendsARenewedLeaseAndOnlyChecksAFixedOne() {
    for (LockType type : types()) {
      Claim renewed = take(here, claim(new ClaimTerms(type, LONG, true, 1, 0), key()));
      Claim fixed = take(here, claim(new ClaimTerms(type, LONG, false, 1, 0), key()));
      eventually().until(() -> ttl(fixed) < LONG - 100);
      long start = System.nanoTime();

      assertThat(renew(here, renewed)).isEqualTo(DONE);
      assertThat(renew(here, fixed)).isEqualTo(DONE);

      assertThat(ttl(renewed)).as("%s", type).isGreaterThan(LONG - millisSince(start) - 5);
      assertThat(ttl(fixed)).isLessThan(LONG - 100);
    }
  }

  @Test
  protected void aWatchIsWokenOnceInForceAndByARelease() {
    for (LockType type : types()) {
      Claim held = take(here, claim(type, key()));
      Claim waiter = rivalOf(held);
      assertThat(status(there.acquire(waiter))).isEqualTo(BUSY);
      AtomicInteger wakeUps = wakeUps(there, waiter);

      free(here, held);

      eventually().until(() -> wakeUps.get() > 0);
      take(there, waiter);
    }
  }

  @Test
  protected void requestsAboutOneKeyTakeEffectInOrderWithoutBeingAwaited() {
    String key = key();
    var replies = new ArrayList<CompletableFuture<StoreReply>>();
    for (int i = 0; i < 200; i++) {
      Claim claim = exclusive(key);
      replies.add(here.acquire(claim));
      replies.add(here.release(claim, false));
    }

    assertThat(replies).map(Claims::status).containsOnly(DONE);
    assertThat(locks(key)).isEmpty();
  }

  @Test
  protected void ofManyClaimsAtOnceOnEachKeyNoTwoAreGranted() {
    List<String> keys = Stream.generate(Claims::key).limit(40).toList();
    var replies = new HashMap<String, List<CompletableFuture<StoreReply>>>();
    for (int round = 0; round < 6; round++) {
      for (String key : keys) {
        LockStore node = round % 2 == 0 ? here : there;
        replies.computeIfAbsent(key, k -> new ArrayList<>()).add(node.acquire(exclusive(key)));
      }
    }

    for (String key : keys) {
      assertThat(replies.get(key)).map(Claims::status).containsOnlyOnce(DONE);
    }
  }

  @Test
  protected void keysAreComparedExactlyAndMayHoldAnyText() {
    String stem = key();
    List<String> ends =
        List.of(
            "a", "A", "a ", "库存", "😀", "😁", "{", "}", "{}", "}{", "{a}", "{}{a}", "*", "'\r\n");
    for (LockType type : types()) {
      List<Claim> claims = ends.stream().map(end -> take(here, claim(type, stem + end))).toList();
      assertThat(locks(stem)).hasSameSizeAs(ends);
      assertThat(locks(stem + "*")).hasSize(1);
      claims.forEach(claim -> free(here, claim));
    }
    free(here, take(here, exclusive(stem + "x".repeat(5000))));
  }

  @Test
  protected void aListingCanBeFilteredByKey() {
    String stem = key();
    Claim wanted = take(here, exclusive(stem + "wanted"));
    take(here, exclusive(stem + "other"));

    assertThat(here.admin().locks(List.of(stem), key -> key.endsWith("wanted")))
        .extracting(lock -> lock.key)
        .containsExactly(wanted.key);
  }

  @Test
  protected void aThreadWhoseNameEndsInHalfACharacterKeepsAndFreesItsLock() {
    String owner = HolderInfo.text(new NodeIdentity("cut", "host", "1"), "test", "job-\ud83d");
    Claim claim = take(here, new Claim(exclusive("").terms, key(), owner, true));

    assertThat(there.acquire(rivalOf(claim)).join().holder).isEqualTo(owner);
    free(here, claim);
  }

  @Test
  protected void aKeptWindowOutlastsTheCall() {
    Claim call = take(here, claim(new ClaimTerms(DEDUPE, LONG, true, 1, LONG / 2), key()));

    assertThat(status(here.release(call, true))).isEqualTo(DONE);

    StoreReply repeat = there.acquire(claim(DEDUPE, call.key)).join();
    assertThat(repeat.status).isEqualTo(BUSY);
    assertThat(repeat.ttlMillis).isBetween(LONG / 4, LONG / 2);
    assertThat(locks(call.key)).singleElement().matches(lock -> !lock.running);
  }

  @Test
  protected void aRunningCallKeepsTheKeyPastItsWindowAndFreesItWhenItEnds() {
    Claim call = take(here, claim(new ClaimTerms(ONCE, LONG, true, 1, 20), key()));
    eventually().until(() -> ttl(call) < LONG - 50);

    assertThat(status(there.acquire(claim(ONCE, call.key)))).isEqualTo(BUSY);
    assertThat(status(here.release(call, true))).isEqualTo(DONE);
    take(there, claim(ONCE, call.key));
  }

  @Test
  protected void theWindowOfADeadHolderOutlastsItsLease() {
    long start = System.nanoTime();
    Claim dead = claim(new ClaimTerms(ONCE, 100, true, 1, 300), key());
    takeWhenFree(here, dead);

    takeWhenFree(there, claim(ONCE, dead.key));

    assertThat(millisSince(start)).isGreaterThanOrEqualTo(298);
  }

  @Test
  protected void theCallThatALockWasHandedToIsShownAsItsHolder() {
    for (LockType type : types()) {
      if (type == LockType.EXCLUSIVE || type == WRITE || type == LockType.SEMAPHORE) {
        assertShowsTheNextHolder(take(here, claim(type, key())));
      }
    }
  }

  private void assertShowsTheNextHolder(Claim claim) {
    String next = holder();

    assertThat(status(here.renew(claim, next))).isEqualTo(DONE);

    assertThat(there.acquire(rivalOf(claim)).join().holder).isEqualTo(next);
    assertThat(locks(claim.key)).singleElement().matches(lock -> lock.holder.equals(next));
    assertThat(there.admin().evict(locks(claim.key).get(0))).isTrue();
    assertThat(renew(here, claim)).isEqualTo(EVICTED);
    assertThat(status(there.acquire(exclusive(claim.key)))).as("nothing is left").isEqualTo(DONE);
  }

  @Test
  protected void anEvictionTellsTheHolderWakesTheWaitersAndSparesTheNextHolder() {
    for (LockType type : types()) {
      Claim stuck = take(here, claim(type, key()));
      Claim waiter = rivalOf(stuck);
      assertThat(status(there.acquire(waiter))).isEqualTo(BUSY);
      AtomicInteger wakeUps = wakeUps(there, waiter);
      var checked = new AtomicReference<StoreReply>();
      here.onPossibleLoss(() -> here.renew(stuck, stuck.holderText).thenAccept(checked::set));
      StoredLock shown = locks(stuck.key).get(0);

      assertThat(there.admin().evict(shown)).as("%s", type).isTrue();

      eventually().until(() -> checked.get() != null && checked.get().status == EVICTED);
      eventually().until(() -> wakeUps.get() > 0);
      take(there, waiter);
      assertThat(there.admin().evict(shown)).isFalse();
      assertThat(status(here.release(stuck, false))).isEqualTo(EVICTED);
      assertThat(renew(there, waiter)).isEqualTo(DONE);
    }
  }

  @Test
  protected void locksAreListedByAnyOfSeveralPrefixes() {
    List<String> keys = Stream.generate(() -> take(here, exclusive(key())).key).limit(3).toList();

    assertThat(there.admin().locks(keys.subList(0, 2)))
        .allMatch(lock -> lock.running)
        .map(lock -> lock.key)
        .containsExactlyInAnyOrderElementsOf(keys.subList(0, 2));
  }

  @Test
  protected void aNodeIsListedUntilItWithdrawsOrFallsSilent() {
    String fleet = key();
    here.admin().announce(fleet, "stays", "old", Duration.ofMinutes(9));
    here.admin().announce(fleet, "stays", "{\"a\": \"库\n存\"}", Duration.ofMinutes(9));
    here.admin().announce(fleet, "leaves", "", Duration.ofMinutes(9));
    here.admin().announce(fleet, "leaves", "", Duration.ZERO);
    here.admin().announce(fleet, "dies", "", Duration.ofMillis(50));

    eventually()
        .until(() -> there.admin().nodes(fleet).equals(Map.of("stays", "{\"a\": \"库\n存\"}")));
  }

  protected List<StoredLock> locks(String prefix) {
    return there.admin().locks(List.of(prefix));
  }

  /** A claim that cannot stand beside this one. */
  protected static Claim rivalOf(Claim claim) {
    return claim(claim.terms.type == READ ? WRITE : claim.terms.type, claim.key);
  }

  private long ttl(Claim claim) {
    return locks(claim.key).get(0).ttlMillis;
  }
}
