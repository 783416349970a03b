package dev.lockweave.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.params.ClientKillParams;

class HarnessTest {
  @Test
  void aFailedWaitShowsWhatTheChildPrinted() {
    try (Child child = Jvm.main("NoSuchMain").start()) {
      assertThatThrownBy(() -> child.awaitLine("ready"))
          .hasMessageContainingAll("\"ready\"", "ClassNotFoundException");
    }
  }

  @Test
  void closingAChildEndsItsDescendants() {
    ProcessHandle grandchild;
    try (Child child = Child.start("sh", "-c", "sleep 600 & echo $!; wait")) {
      grandchild = ProcessHandle.of(Long.parseLong(child.nextLine())).orElseThrow();
    }
    // A zombie that nothing has reaped yet counts as alive, but has no command.
    await().atMost(Child.PATIENCE).until(() -> grandchild.info().command().isEmpty());
  }

  @Test
  void redisKeepsItsDataThroughAFreezeAndLosesItInARestart() {
    try (var redis = RedisServer.start()) {
      redis.jedis().set("key", "value");
      redis.freeze();
      redis.thaw();
      assertThat(redis.jedis().get("key")).isEqualTo("value");
      redis.restart();
      assertThat(redis.jedis().get("key")).isNull();
    }
  }

  @Test
  void aQueryOutlastsTheClosingOfItsConnectionButNotTheDeathOfItsServer() {
    try (var redis = RedisServer.start()) {
      var attempts = new AtomicInteger();
      String answer =
          redis.query(
              jedis -> {
                if (attempts.incrementAndGet() == 1) {
                  redis.jedis().clientKill(new ClientKillParams().type(ClientType.NORMAL));
                }
                return jedis.echo("still here");
              });
      assertThat(answer).isEqualTo("still here");
      assertThat(attempts).hasValue(2);

      redis.kill();
      assertThatThrownBy(() -> redis.query(Jedis::ping))
          .isInstanceOf(JedisConnectionException.class);
    }
  }

  @Test
  void aDroppedReplyLeavesItsRequestDone() {
    try (var redis = RedisServer.start();
        var proxy = FaultProxy.to(redis.port());
        var client = new Jedis("127.0.0.1", proxy.port(), (int) Child.PATIENCE.toMillis())) {
      client.ping();
      proxy.dropReplies();
      assertThatThrownBy(() -> client.incr("count")).isInstanceOf(JedisConnectionException.class);
      assertThat(redis.jedis().get("count")).isEqualTo("1");
    }
  }

  @Test
  void aBlackHoleDeliversOnlyAfterHealing() {
    try (var redis = RedisServer.start();
        var proxy = FaultProxy.to(redis.port());
        var client = new Jedis("127.0.0.1", proxy.port(), (int) Child.PATIENCE.toMillis())) {
      client.ping();
      proxy.blackHole();
      client.getConnection().setSoTimeout(100);
      assertThatThrownBy(() -> client.incr("count")).isInstanceOf(JedisConnectionException.class);
      assertThat(redis.jedis().get("count")).isNull();
      proxy.heal();
      await().atMost(Child.PATIENCE).until(() -> "1".equals(redis.jedis().get("count")));
    }
  }
}
