package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.renew;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Claims.wakeUps;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.redis.RedisStores.open;
import static dev.lockweave.store.redis.RedisStores.patient;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LockType;
import dev.lockweave.store.LogLines;
import dev.lockweave.store.Outages;
import dev.lockweave.store.StoreReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.ClientKillParams;

class SettingsTest {
  /** The rules in docs/stores.md. */
  static final String LEAST_RIGHTS =
      "~lockweave* ~{*lockweave* &redisson_* &lockweave_* +eval +evalsha +info +ping +select +wait"
          + " +scan +time +exists +del +set +pttl +pexpire +@hash +@pubsub";

  @RegisterExtension private final LogLines log = new LogLines();

  @Test
  void aRedisson3FileLoadsAndWhatDoesNotApplyIsSaidOnce(@TempDir Path folder) throws IOException {
    try (var redis = RedisServer.start("user default on >old-secret ~* &* +@all")) {
      Path file = folder.resolve("redisson.yaml");
      Files.writeString(
          file,
          """
          ---
          masterSlaveServersConfig:
            idleConnectionTimeout: 10000
            timeout: 3000
            retryAttempts: 3
            retryInterval: 1500
            password: old-secret
            clientName: shop
            username: null
            loadBalancer: !<org.redisson.connection.balancer.RoundRobinLoadBalancer> {}
            masterConnectionPoolSize: 64
            readMode: "SLAVE"
            slaveAddresses:
            - "%1$s"
            masterAddress: "%1$s"
            database: 3
          threads: 16
          nettyThreads: 32
          codec: !<org.redisson.codec.JsonJacksonCodec> {}
          transportMode: "NIO"
          """
              .formatted(redis.url()));

      try (var store = open("redisson: " + file, RedisStores.PATIENT);
          var jedis = new Jedis("127.0.0.1", redis.port())) {
        String key = take(store, exclusive(key())).key;

        jedis.auth("old-secret");
        jedis.select(3);
        assertThat(jedis.exists(key)).isTrue();
        assertThat(jedis.clientList()).contains("name=shop");
      }
      assertThat(log.all())
          .singleElement()
          .asString()
          .contains("do not apply", "codec", "nettyThreads", "readMode", "retryInterval")
          .doesNotContain("old-secret", "password", "database");
    }
  }

  @Test
  void aUserWithTheDocumentedRightsCanUseEveryType() {
    try (var redis = RedisServer.start("user agent on >p@ss+w%rd " + LEAST_RIGHTS);
        var store = patient("redis://agent:p%40ss+w%25rd@127.0.0.1:" + redis.port() + "/2")) {
      for (LockType type : LockType.values()) {
        Claim claim = take(store, claim(type, key()));
        wakeUps(store, claim);
        assertThat(renew(store, claim)).isEqualTo(StoreReply.Status.DONE);
        free(store, claim);
        take(store, claim);
        assertThat(store.admin().evict(store.admin().locks(List.of(claim.key)).get(0))).isTrue();
      }
      store.admin().announce("lockweave", "node", "status", Duration.ofMinutes(9));

      assertThat(store.admin().nodes("lockweave")).containsOnlyKeys("node");
      // Redisson reads the keys test1 and test2 when it starts, to see whether this is a cluster.
      assertThat(redis.jedis().aclLog()).allMatch(denial -> denial.getObject().equals("test1"));
      assertThat(log.all()).isEmpty();
    }
  }

  @Test
  void aUserWithoutInfoOrChannelsStillLocksAndIsToldWhatIsMissing() {
    try (var redis =
            RedisServer.start("user agent on >meagre-secret ~* resetchannels +@all -info");
        var store =
            open(
                "url: " + redis.url(),
                "username: agent",
                "password: meagre-secret",
                RedisStores.PATIENT)) {
      free(store, take(store, exclusive(key())));

      assertThat(log.with("refuses INFO")).hasSize(1);
      eventually().until(() -> log.with("Waiters will poll").size() == 1);
    }
  }

  @Test
  void aUserWithOnlyTheKeysOfItsOwnPrefixStillLocksAndIsToldWhatIsMissing() {
    try (var redis = RedisServer.start("user agent on >narrow-secret ~app:* ~{*app:* &* +@all");
        var store = patient("redis://agent:narrow-secret@127.0.0.1:" + redis.port())) {
      free(store, take(store, exclusive("app:key")));
      assertThat(log.with("Allow ~lockweave*")).hasSize(1);
    }
  }

  @Test
  void aWrongOrMissingPasswordIsNamedAsTheCauseAndNeverShown() {
    try (var redis = RedisServer.start("requirepass right-secret");
        var wrong = patient("redis://:wrong-secret@127.0.0.1:" + redis.port());
        var missing = patient(redis.url())) {
      assertThat(failure(wrong.acquire(exclusive(key()))))
          .contains("WRONGPASS")
          .doesNotContain("wrong-secret", "channel");
      assertThat(failure(missing.acquire(exclusive(key())))).containsIgnoringCase("auth");
      assertThat(log.all()).hasSize(2).noneMatch(line -> line.contains("wrong-secret"));
    }
  }

  @Test
  void aPasswordFileIsReadAgainForEachConnection(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("token"), "first-token\n");
    try (var redis = RedisServer.start("user agent on >first-token ~* &* +@all");
        var store =
            open(
                "url: " + redis.url(),
                "username: agent",
                "password-file: " + file,
                RedisStores.PATIENT)) {
      Claim held = take(store, exclusive(key()));

      redis.jedis().aclSetUser("agent", "resetpass", ">second-token");
      redis.jedis().clientKill(new ClientKillParams().user("agent"));
      eventually().until(() -> !log.with("WRONGPASS").isEmpty());
      Files.writeString(file, "second-token\n");

      assertThat(Outages.whenBack(() -> store.renew(held, held.holderText)))
          .isEqualTo(StoreReply.DONE);
      assertThat(log.with("-token")).isEmpty();
    }
    assertThatThrownBy(
            () -> open("url: redis://localhost", "password: a", "password-file: " + file))
        .hasMessageContaining("'password-file' cannot be used together with 'password'");
  }

  @Test
  void settingsThatCannotBeUsedAreRefusedAtLoadWithTheCause() {
    Map.of(
            "{singleServerConfig: {database: 1}}", "address is missing",
            "{singleServerConfig: {address: 'localhost:6379'}}",
                "must start with redis:// or rediss://",
            "{singleServerConfig: {address: 'redis://localhost', database: x}}", "database is 'x'",
            "{sentinelServersConfig: {sentinelAddresses: ['redis://localhost']}}", "masterName")
        .forEach(
            (redisson, cause) ->
                assertThatThrownBy(() -> open("redisson: " + redisson))
                    .hasMessageContaining(cause));
  }

  @Test
  void aUrlMayLeaveOutAllButItsHost() {
    assertThat(new RedisUrl("redis://cache").address).isEqualTo("redis://cache:6379");
    assertThat(new RedisUrl("rediss://[::1]:7000/").address).isEqualTo("rediss://[::1]:7000");
    assertThat(new RedisUrl("valkeys://Cache").address).isEqualTo("rediss://cache:6379");
    assertThat(RedisStores.settings("url: valkey://cache").urls).containsExactly("valkey://cache");
    assertThat(new RedisUrl("redis://secret@h").settings).isEqualTo(Map.of("password", "secret"));
    assertThat(new RedisUrl("redis://u:a@b:c/d%@h:1/4").settings)
        .isEqualTo(Map.of("username", "u", "password", "a@b:c/d%", "database", "4"));
  }
}
