package dev.lockweave.store.quorum;

import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.store.Claims;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreContract;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The whole contract with two of five servers dead, so that one rival's vote splits any. */
class DegradedQuorumTest extends StoreContract {
  @AutoClose private final QuorumServers servers = new QuorumServers(5);

  DegradedQuorumTest() {
    servers.get(0).kill();
    servers.get(3).kill();
  }

  @Override
  protected LockStore open() {
    return servers.node();
  }

  @Test
  void splitVotesEndWithOneHolder() {
    for (String key : Stream.generate(Claims::key).limit(100).toList()) {
      var replies = List.of(here.acquire(exclusive(key)), there.acquire(exclusive(key)));

      assertThat(replies).map(Claims::status).containsExactlyInAnyOrder(DONE, BUSY);
    }
  }
}
