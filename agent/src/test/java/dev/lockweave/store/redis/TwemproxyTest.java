package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.renew;
import static dev.lockweave.store.Claims.status;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.redis.RedisStores.patient;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Ports;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.Replication;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LockType;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A real sharding proxy, which closes the connection on any command that it lacks. */
@Tag("all")
class TwemproxyTest {
  @AutoClose private final RedisServer first = RedisServer.start();
  @AutoClose private final RedisServer second = RedisServer.start();

  private final int port = Ports.free();

  @Test
  void overTwoShardsNoKeyIsGrantedTwice() throws IOException {
    locksWork(first, second);
    assertThat(List.of(first, second))
        .allMatch(shard -> !shard.jedis().keys("lockweave:*").isEmpty());
  }

  @Test
  void overOneMasterWithAReplicaLocksAreGrantedWithoutWait() throws IOException {
    try (var replica = Replication.replicaOf(first)) {
      locksWork(first);
      eventually().until(() -> !replica.jedis().keys("lockweave:*").isEmpty());
    }
  }

  private void locksWork(RedisServer... shards) throws IOException {
    try (Child proxy = start(shards);
        var holder = patient("redis://127.0.0.1:" + port);
        var rival = patient("redis://127.0.0.1:" + port)) {
      HostedServicesTest.noHeldKeyIsGrantedAgain(holder, rival);
      for (LockType type : LockType.values()) {
        Claim claim = take(holder, claim(type, key()));
        assertThat(status(rival.acquire(exclusive(claim.key)))).isEqualTo(BUSY);
        assertThat(renew(holder, claim)).isEqualTo(DONE);
        free(holder, claim);
      }
      assertThat(rival.admin().describe().get(0)).contains("may shard keys");
      assertThat(holder.health().outages()).isZero();
      assertThat(proxy.isAlive()).isTrue();
    }
  }

  private Child start(RedisServer... shards) throws IOException {
    String config =
        "locks:\n  listen: 127.0.0.1:%d\n  redis: true\n  hash: murmur\n  servers:\n"
                .formatted(port)
            + Stream.of(shards)
                .map(s -> "   - 127.0.0.1:" + s.port() + ":1\n")
                .collect(Collectors.joining());
    Path file = Files.writeString(Leftovers.folder().resolve("twemproxy.yml"), config);
    Child proxy =
        Child.start(
            "/usr/sbin/nutcracker",
            "-c",
            file.toString(),
            "-a",
            "127.0.0.1",
            "-s",
            Integer.toString(Ports.free()));
    eventually().ignoreExceptions().untilAsserted(() -> new Socket("127.0.0.1", port).close());
    return proxy;
  }
}
