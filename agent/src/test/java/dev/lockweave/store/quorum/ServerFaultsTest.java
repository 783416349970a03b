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
import static dev.lockweave.store.Claims.takeWhenFree;
import static dev.lockweave.store.LockType.EXCLUSIVE;
import static dev.lockweave.store.LockType.ONCE;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.Outages.whenBack;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.harness.FaultProxy;
import dev.lockweave.store.Claim;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.LogLines;
import dev.lockweave.store.StoreException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("all")
class ServerFaultsTest {
  @RegisterExtension final LogLines log = new LogLines();
  @AutoClose private final QuorumServers servers = new QuorumServers(3);

  @Test
  void noRequestWaitsForAFrozenServer() {
    LockStore here = servers.node();
    LockStore there = servers.node();
    servers.get(1).freeze();

    for (int i = 0; i < 30; i++) {
      Claim held = take(here, exclusive(key()));
      assertThat(status(there.acquire(exclusive(held.key)))).isEqualTo(BUSY);
      assertThat(renew(here, held)).isEqualTo(DONE);
      free(here, held);
    }
    Claim rival = exclusive(key());
    servers.plant(rival, 0);
    assertThat(status(here.acquire(exclusive(rival.key)))).isEqualTo(BUSY);
    take(servers.node(), exclusive(key()));
    servers.get(1).thaw();
  }

  @Test
  void withoutAMajorityEvenAHeldKeyIsAnOutage() {
    LockStore here = servers.node();
    Claim held = take(here, exclusive(key()));

    servers.get(0).kill();
    servers.get(1).kill();
    eventually().until(() -> !here.health().isUp());

    assertThat(failure(here.acquire(exclusive(held.key))))
        .contains("No majority of the 3", ":" + servers.get(0).port(), ":" + servers.get(1).port());
    assertThat(failure(here.renew(held, held.holderText))).contains("No majority");
    assertThatThrownBy(() -> here.admin().locks(List.of(""))).isInstanceOf(StoreException.class);
  }

  @Test
  void aLockGrantedWhileOneServerWasAwayIsSafeWhenAnotherRestartsEmpty() {
    LockStore witness = servers.node();
    Claim held;
    Claim window = claim(new ClaimTerms(ONCE, 500_000, true, 1, LONG), key());
    try (var away = FaultProxy.to(servers.get(2).port())) {
      away.refuse();
      // It is closed, so that it cannot mend its locks, as if it had paused.
      try (LockStore holder =
          servers.node(List.of(servers.get(0).url(), servers.get(1).url(), away.url()), "5m")) {
        held = take(holder, exclusive(key()));
        assertThat(status(holder.release(take(holder, window), true))).isEqualTo(DONE);
        eventually().until(() -> hasNote(LONG + " " + LONG));
      }
    }

    servers.get(1).restart();

    LockStore newcomer = servers.node();
    eventually().until(() -> reaches(witness, 1));
    for (LockStore node : List.of(witness, newcomer)) {
      assertThat(status(node.acquire(exclusive(held.key)))).isEqualTo(BUSY);
      // The server has run for longer than these leases, and still must not outvote the first.
      assertThat(whenBack(() -> node.acquire(claim(EXCLUSIVE, held.key, 1000))).status)
          .isEqualTo(BUSY);
      ClaimTerms brief = new ClaimTerms(ONCE, 1000, true, 1, 1000);
      assertThat(whenBack(() -> node.acquire(claim(brief, window.key))).status).isEqualTo(BUSY);
      assertThat(node.admin().locks(List.of(held.key, window.key))).hasSize(2);
      free(node, take(node, exclusive(key())));
    }

    servers.get(0).kill();
    for (LockStore node : List.of(witness, newcomer, servers.node())) {
      assertThat(failure(node.acquire(exclusive(held.key))))
          .contains("does not vote for one lease");
    }
  }

  @Test
  void aRestartedServerVotesAgainAfterOneLease() {
    servers.node();
    servers.get(0).kill();
    long start = System.nanoTime();
    servers.get(1).restart();

    takeWhenFree(servers.node(), claim(EXCLUSIVE, key(), 1500));

    assertThat(millisSince(start)).isGreaterThan(1500);
  }

  @Test
  void aRenewalPutsALockOnTheServerThatMissedIt() {
    try (var away = FaultProxy.to(servers.get(2).port())) {
      away.refuse();
      LockStore holder =
          servers.node(List.of(servers.get(0).url(), servers.get(1).url(), away.url()), "5m");
      Claim held = take(holder, exclusive(key()));

      away.heal();
      servers.get(0).kill();

      assertThat(whenBack(() -> holder.renew(held, held.holderText)).status).isEqualTo(DONE);
      servers.awaitOn(held, 2);
      free(holder, held);
    }
  }

  private boolean hasNote(String horizon) {
    return servers.get(0).jedis().hexists("lockweave_nodes:" + ServerTrust.FLEET, horizon);
  }

  /** Whether the node's claims reach the server: it has reconnected, and the grace has passed. */
  private boolean reaches(LockStore node, int index) {
    Claim probe = take(node, exclusive(key()));
    renew(node, probe);
    return servers.get(index).jedis().exists(probe.key);
  }
}
