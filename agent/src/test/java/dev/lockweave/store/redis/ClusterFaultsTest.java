package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.Outages.takeWhenBack;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisCluster;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.Claim;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Cases that leave a cluster unfit for other tests, so that each has its own. */
@Tag("all")
class ClusterFaultsTest {
  @Test
  void withoutInfoARedirectedGrantIsConfirmedByTheMasterThatMadeIt() {
    try (var cluster = RedisCluster.withReplicas("cluster-node-timeout 60000")) {
      String rights = "on >cluster-secret ~* &* +@all -info";
      cluster.nodes().forEach(node -> node.jedis().aclSetUser("agent", rights.split(" ")));
      String login = "username: agent\npassword: cluster-secret";
      try (var store =
          RedisStores.open(
              "redisson: " + cluster.redisson(), login, "replicas: 1", RedisStores.PATIENT)) {
        Claim claim = exclusive(key());
        free(store, takeWhenBack(store, () -> exclusive(claim.key)));
        int source = cluster.nodes().indexOf(cluster.masterOf(claim.key));
        RedisServer target = cluster.nodes().get((source + 1) % 3);
        cluster.beginMove(claim.key);
        free(store, takeWhenBack(store, () -> exclusive(claim.key)));
        target.jedis().configResetStat();

        take(store, claim);

        assertThat(target.jedis().info("commandstats")).contains("cmdstat_wait");
      }
    }
  }

  @Test
  void aClusterThatIsDownIsAnOutageThatEndsWithoutAnyCall() {
    try (var cluster = RedisCluster.start();
        var store = RedisStores.open("redisson: " + cluster.redisson(), RedisStores.PATIENT)) {
      // The tag is in slot 3300, and the same master has slot 0.
      Claim held = take(store, exclusive("{b}" + key()));
      RedisServer master = cluster.masterOf(held.key);
      master.jedis().configSet("cluster-require-full-coverage", "yes");
      master.jedis().clusterDelSlots(0);
      eventually().until(() -> master.jedis().clusterInfo().contains("cluster_state:fail"));

      assertThat(failure(store.acquire(exclusive("{b}" + key()))))
          .containsIgnoringCase("cluster is down");
      assertThat(store.health().isUp()).isFalse();

      master.jedis().configSet("cluster-require-full-coverage", "no");
      eventually().until(() -> store.health().isUp());
      free(store, held);
    }
  }
}
