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
import static dev.lockweave.store.LockType.FAIR;
import static dev.lockweave.store.LockType.READ;
import static dev.lockweave.store.LockType.SEMAPHORE;
import static dev.lockweave.store.LockType.WRITE;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.StoreReply.Status.LOST;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a store does that also keeps fair, read and write locks, and semaphores. */
public abstract class AllTypesContract extends StoreContract {
  @Override
  protected List<LockType> types() {
    return List.of(LockType.values());
  }

  @Test
  protected void differentTypesOnOneKeyExcludeEachOther() {
    for (LockType held : types()) {
      Claim holder = take(here, claim(new ClaimTerms(held, LONG, true, 9, LONG), key()));
      for (LockType asked : types()) {
        if (asked != held) {
          Claim rival = claim(new ClaimTerms(asked, LONG, true, 9, LONG), holder.key);
          assertThat(status(there.acquire(rival))).as("%s on %s", asked, held).isEqualTo(BUSY);
          there.release(rival, false).join();
        }
      }
      free(here, holder);
      assertThat(locks(holder.key)).isEmpty();
    }
  }

  @Test
  protected void readersShareAndAWriterWaitsForTheLastOfThem() {
    String key = key();
    Claim first = take(here, claim(READ, key));
    Claim second = take(there, claim(READ, key));
    Claim writer = claim(WRITE, key);
    assertThat(locks(key)).hasSize(2);

    free(here, first);
    assertThat(status(here.acquire(writer))).isEqualTo(BUSY);
    free(there, second);

    take(here, writer);
  }

  @Test
  protected void aDeadReaderExpiresByItsOwnLease() {
    String key = key();
    Claim live = take(here, claim(READ, key));
    Claim dead = take(there, claim(READ, key, 100));
    eventually().until(() -> locks(key).size() == 1);

    assertThat(renew(there, dead)).isEqualTo(LOST);
    free(here, live);
    take(here, claim(WRITE, key));
  }

  @Test
  protected void aSemaphoreGrantsThePermitsThatEachRequestNames() {
    String key = key();
    Claim first = take(here, permit(key, 2, LONG));
    take(there, permit(key, 2, LONG));
    Claim refused = permit(key, 2, LONG);

    assertThat(status(here.acquire(refused))).isEqualTo(BUSY);
    assertThat(status(here.release(refused, false))).isEqualTo(LOST);
    assertThat(status(here.acquire(refused))).isEqualTo(BUSY);
    take(here, permit(key, 3, LONG));
    free(here, first);
    assertThat(status(here.acquire(refused))).isEqualTo(BUSY);
    assertThat(locks(key)).hasSize(2);
  }

  @Test
  protected void aDeadHoldersPermitReturnsWhileOthersKeepTheirs() {
    String key = key();
    Claim live = take(here, permit(key, 2, LONG));
    take(there, permit(key, 2, 100));

    takeWhenFree(there, permit(key, 2, LONG));

    assertThat(renew(here, live)).isEqualTo(DONE);
    assertThat(status(here.acquire(permit(key, 2, LONG)))).isEqualTo(BUSY);
  }

  @Test
  protected void aFairLockServesInOrderOfArrivalAndWakesOnlyTheNext() {
    Claim holder = take(here, claim(FAIR, key()));
    List<Claim> queue = Stream.generate(() -> rivalOf(holder)).limit(3).toList();
    List<AtomicInteger> wakeUps = queue.stream().map(waiter -> wakeUps(there, waiter)).toList();
    queue.forEach(there::acquire);
    assertThat(status(there.acquire(queue.get(0)))).isEqualTo(BUSY);

    free(here, holder);

    assertThat(status(here.acquire(new Claim(holder.terms, holder.key, holder(), false))))
        .isEqualTo(BUSY);
    for (int i = 0; i < queue.size(); i++) {
      AtomicInteger next = wakeUps.get(i);
      eventually().until(() -> next.get() > 0);
      for (int behind = i + 1; behind < queue.size(); behind++) {
        assertThat(wakeUps.get(behind)).hasValue(0);
        assertThat(status(there.acquire(queue.get(behind)))).isEqualTo(BUSY);
      }
      free(there, take(there, queue.get(i)));
    }
    take(here, exclusive(holder.key));
  }

  @Test
  protected void aFairWaiterThatGivesUpPassesItsTurnOn() {
    Claim holder = take(here, claim(FAIR, key()));
    Claim quitter = rivalOf(holder);
    Claim next = rivalOf(holder);
    here.acquire(quitter).join();
    there.acquire(next).join();
    free(here, holder);
    AtomicInteger wakeUps = wakeUps(there, next);

    free(here, quitter);

    eventually().until(() -> wakeUps.get() > 0);
    take(there, next);
  }

  @Test
  protected void deadFairWaitersAllLoseTheirPlacesAtOnceAndALiveOneKeepsIts() {
    Claim holder = take(here, claim(FAIR, key()));
    for (int i = 0; i < 5; i++) {
      here.acquire(rivalOf(holder)).join();
    }
    long died = System.nanoTime();
    Claim live = rivalOf(holder);
    Claim later = rivalOf(holder);
    there.acquire(live).join();
    free(here, holder);

    eventually()
        .until(
            () -> {
              boolean overdue = millisSince(died) > LockStore.FAIR_WAITER_TTL_MILLIS + 5;
              StoreReply.Status status = status(there.acquire(live));
              assertThat(status == DONE || !overdue).as("served once the places lapse").isTrue();
              assertThat(status(there.acquire(later))).isEqualTo(BUSY);
              return status == DONE;
            });
    assertThat(LockStore.FAIR_WAITER_TTL_MILLIS + LockStore.POLL_MILLIS).isLessThan(5000);
  }

  private static Claim permit(String key, int permits, long lease) {
    return claim(new ClaimTerms(SEMAPHORE, lease, true, permits, 0), key);
  }
}
