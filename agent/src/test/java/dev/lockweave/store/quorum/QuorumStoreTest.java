package dev.lockweave.store.quorum;

import static dev.lockweave.store.Claims.LONG;
import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.millisSince;
import static dev.lockweave.store.Claims.renew;
import static dev.lockweave.store.Claims.status;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.LockType.EXCLUSIVE;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.StoreReply.Status.LOST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.Claim;
import dev.lockweave.store.Claims;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreContract;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class QuorumStoreTest extends StoreContract {
  @AutoClose private final QuorumServers servers = new QuorumServers(3);

  @Override
  protected LockStore open() {
    return servers.node();
  }

  @Test
  void aMinorityOfAnotherClaimDoesNotStandInTheWay() {
    Claim leftover = exclusive(key());
    servers.plant(leftover, 0);

    assertThat(locks(leftover.key)).isEmpty();
    free(here, take(here, exclusive(leftover.key)));
  }

  @Test
  void aRefusedAttemptIsUndoneEverywhere() {
    Claim holder = exclusive(key());
    servers.plant(holder, 0);
    servers.plant(holder, 1);

    assertThat(here.acquire(exclusive(holder.key)).join().holder).isEqualTo(holder.holderText);

    free(here, take(here, exclusive(key())));
    eventually().until(() -> !servers.get(2).jedis().exists(holder.key));
  }

  @Test
  void aSplitThatLastsIsBusyAndNoOutage() {
    String key = key();
    servers.plant(exclusive(key), 0);
    servers.plant(exclusive(key), 1);
    long before = servers.scripts();

    assertThat(status(here.acquire(exclusive(key)))).isEqualTo(BUSY);

    assertThat(servers.scripts() - before).as("seven rounds of two").isGreaterThanOrEqualTo(14);
    eventually().until(() -> !servers.get(2).jedis().exists(key));
  }

  @Test
  void undoingItsOwnAttemptDoesNotWakeAWaiter() {
    Claim holder = exclusive(key());
    servers.plant(holder, 0);
    servers.plant(holder, 1);
    var wakeUps = new AtomicInteger();
    here.watch(exclusive(holder.key), wakeUps::incrementAndGet);
    eventually().until(() -> wakeUps.get() >= 3);

    for (int i = 0; i < 20; i++) {
      assertThat(status(here.acquire(exclusive(holder.key)))).isEqualTo(BUSY);
    }

    assertThat(wakeUps).hasValueLessThan(10);
  }

  @Test
  void itAddsOneThreadToThatOfRedisAndEndsIt() {
    assertThat(Threads.of(this::open)).containsExactly("lockweave-quorum");
  }

  @Test
  void aRenewalNeedsAMajority() {
    Claim claim = take(here, exclusive(key()));
    servers.awaitOn(claim, 0, 1, 2);

    servers.get(0).jedis().del(claim.key);
    assertThat(renew(here, claim)).isEqualTo(DONE);

    servers.get(1).jedis().del(claim.key);
    assertThat(renew(here, claim)).isEqualTo(LOST);
    assertThat(status(here.release(claim, false))).isEqualTo(LOST);
  }

  @Test
  void aMajorityThatComesAfterTheLeaseIsNoGrant() {
    Claim slow = claim(EXCLUSIVE, key(), 50);
    servers.get(0).freeze();
    servers.get(1).freeze();
    var reply = here.acquire(slow);
    long asked = System.nanoTime();
    eventually().until(() -> millisSince(asked) > 50);
    servers.get(0).thaw();
    servers.get(1).thaw();

    assertThat(failure(reply)).contains("longer to answer than the lease of 50");
  }

  @Test
  void oneServerUnderTwoNamesHasOneVote() {
    String url = servers.get(0).url();
    LockStore store =
        servers.node(
            List.of(url, url.replace("127.0.0.1", "localhost"), servers.get(1).url()), "5m");
    Claim holder = exclusive(key());
    servers.plant(holder, 1);

    assertThat(status(store.acquire(exclusive(holder.key)))).isEqualTo(BUSY);
  }

  @Test
  void theNotesOnEachServerKeepTheirFormat() {
    take(here, claim(EXCLUSIVE, key(), LONG));
    List<String> runIds =
        servers.all.stream()
            .map(s -> s.jedis().info("server").replaceFirst("(?s).*run_id:(\\w+).*", "$1"))
            .toList();

    for (RedisServer server : servers.all) {
      eventually()
          .untilAsserted(
              () ->
                  assertThat(server.jedis().hgetAll("lockweave_nodes:#quorum"))
                      .anySatisfy(
                          (horizon, note) -> {
                            assertThat(horizon).matches(LONG + " \\d+");
                            assertThat(note.split(" ")).hasSize(4).containsAll(runIds);
                          }));
    }
  }

  @Test
  void aLongQueueOfRequestsThatNeedNoServerIsAnswered() throws Exception {
    Claim held = Claims.exclusive(Claims.key());
    var last = new CompletableFuture<CompletableFuture<StoreReply>>();
    // On the servers' own thread, so that the acquire is still open when the rest queue behind it.
    Runnable queue =
        () -> {
          if (!last.isDone()) {
            here.acquire(held);
            for (int i = 0; i < 20_000; i++) {
              here.release(Claims.exclusive(held.key), false);
            }
            last.complete(here.release(held, false));
          }
        };
    LockStore.Watch watch = here.watch(held, queue);

    assertThat(last.get(30, TimeUnit.SECONDS).get(30, TimeUnit.SECONDS).status)
        .isEqualTo(StoreReply.Status.DONE);
    watch.cancel();
  }
}
