package dev.lockweave.harness;

import static dev.lockweave.harness.Replication.patiently;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.Jedis;

/** A master, its replicas and three Sentinels. */
public final class RedisSentinels implements AutoCloseable {
  private static final String NAME = "locks";

  private final List<RedisServer> servers = new ArrayList<>();
  private final List<RedisServer> sentinels = new ArrayList<>();

  private RedisSentinels() {}

  /** The Sentinels fail over after a second of silence. */
  public static RedisSentinels start(int replicas) {
    return start(replicas, 1000);
  }

  /** The Sentinels never take a slow machine for a failed master. */
  public static RedisSentinels withoutFailover(int replicas) {
    return start(replicas, Child.PATIENCE.toMillis());
  }

  /** Returns once every Sentinel knows the others and the replicas. */
  private static RedisSentinels start(int replicas, long downAfterMillis) {
    var group = new RedisSentinels();
    RedisServer master = RedisServer.start(Replication.PROMPT);
    group.servers.add(master);
    for (int i = 0; i < replicas; i++) {
      group.servers.add(Replication.replicaOf(master));
    }
    for (int i = 0; i < 3; i++) {
      group.sentinels.add(
          RedisServer.sentinel(
              "sentinel monitor %s 127.0.0.1 %d 2".formatted(NAME, master.port()),
              "sentinel down-after-milliseconds %s %d".formatted(NAME, downAfterMillis),
              "sentinel failover-timeout %s 3000".formatted(NAME)));
    }
    for (RedisServer sentinel : group.sentinels) {
      patiently()
          .until(
              () ->
                  state(sentinel).get("num-other-sentinels").equals("2")
                      && state(sentinel).get("num-slaves").equals(Integer.toString(replicas)));
    }
    return group;
  }

  /** The value of {@code store.redisson}, on one line. */
  public String redisson() {
    return "{sentinelServersConfig: {masterName: %s, sentinelAddresses: %s}}"
        .formatted(NAME, sentinels.stream().map(sentinel -> "'" + sentinel.url() + "'").toList());
  }

  /** The master and the replicas, in the order in which they were started. */
  public List<RedisServer> servers() {
    return List.copyOf(servers);
  }

  /** The server that the first Sentinel takes to be the master. */
  public RedisServer master() {
    int port = Integer.parseInt(state(sentinels.get(0)).get("port"));
    return servers.stream().filter(server -> server.port() == port).findFirst().orElseThrow();
  }

  /** Waits until another server has taken the place of one that was killed or frozen. */
  public RedisServer awaitSuccessorOf(RedisServer failed) {
    return patiently().until(this::master, master -> master != failed);
  }

  @Override
  public void close() {
    sentinels.forEach(RedisServer::close);
    servers.forEach(RedisServer::close);
  }

  private static Map<String, String> state(RedisServer sentinel) {
    try (Jedis jedis = sentinel.connect()) {
      return jedis.sentinelMaster(NAME);
    }
  }
}
