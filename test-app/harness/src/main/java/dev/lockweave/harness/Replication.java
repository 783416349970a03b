package dev.lockweave.harness;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ConditionFactory;

/** Replicas of a {@link RedisServer}. */
public final class Replication {
  /** A line of redis.conf that lets a replica's first synchronization start at once. */
  public static final String PROMPT = "repl-diskless-sync no";

  private Replication() {}

  /** Starts a replica, and returns once its master counts it. */
  public static RedisServer replicaOf(RedisServer master, String... config) {
    master.jedis().configSet("repl-diskless-sync", "no");
    int before = replicas(master);
    String follow = "replicaof 127.0.0.1 " + master.port();
    RedisServer replica = RedisServer.start(PROMPT, follow, String.join("\n", config));
    patiently().until(() -> replicas(master) > before && isInSync(replica));
    return replica;
  }

  public static int replicas(RedisServer master) {
    return (int) info(master).lines().filter(line -> line.contains("state=online")).count();
  }

  public static boolean isMaster(RedisServer server) {
    return info(server).contains("role:master");
  }

  static boolean isInSync(RedisServer replica) {
    return info(replica).contains("master_link_status:up");
  }

  static ConditionFactory patiently() {
    return await().pollInSameThread().pollInterval(Duration.ofMillis(50)).atMost(Child.PATIENCE);
  }

  private static String info(RedisServer server) {
    return server.query(jedis -> jedis.info("replication"));
  }
}
