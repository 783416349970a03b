package dev.lockweave.harness;

import static dev.lockweave.harness.Replication.patiently;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.util.JedisClusterCRC16;

/** A cluster of three masters. Its methods are for one thread at a time. */
public final class RedisCluster implements AutoCloseable {
  private static final int MASTERS = 3;
  private static final int SLOTS = 16384;

  private final List<RedisServer> nodes = new ArrayList<>();

  private RedisCluster() {}

  /** With no replicas, and a node time-out so long that no node is ever marked as failed. */
  public static RedisCluster start() {
    return start(MASTERS, RedisServer::start, "cluster-node-timeout 60000");
  }

  /** As {@link #start()}, with a particular build of Redis or Valkey. */
  public static RedisCluster start(Path program) {
    return start(
        MASTERS, config -> RedisServer.start(program, config), "cluster-node-timeout 60000");
  }

  /** With a replica for each master, which takes over after two seconds of silence. */
  public static RedisCluster withReplicas() {
    return withReplicas("cluster-node-timeout 2000");
  }

  /** With a replica for each master, and this line of redis.conf. */
  public static RedisCluster withReplicas(String config) {
    return start(2 * MASTERS, RedisServer::start, config);
  }

  private static RedisCluster start(int size, Function<String, RedisServer> launcher, String more) {
    var cluster = new RedisCluster();
    List<RedisServer> nodes = cluster.nodes;
    String config = "cluster-enabled yes\ncluster-require-full-coverage no\n";
    for (int i = 0; i < size; i++) {
      RedisServer node = launcher.apply(config + Replication.PROMPT + "\n" + more);
      if (i < MASTERS) {
        node.jedis().clusterAddSlotsRange(i * SLOTS / MASTERS, (i + 1) * SLOTS / MASTERS - 1);
      }
      node.jedis().clusterSetConfigEpoch(i + 1);
      nodes.forEach(earlier -> node.jedis().clusterMeet("127.0.0.1", earlier.port()));
      nodes.add(node);
    }
    for (int i = MASTERS; i < size; i++) {
      RedisServer replica = nodes.get(i);
      String master = nodes.get(i - MASTERS).jedis().clusterMyId();
      patiently().until(() -> replica.jedis().clusterNodes().contains(master));
      replica.jedis().clusterReplicate(master);
    }
    patiently().until(cluster::isSettled);
    cluster.skipGracePeriod();
    return cluster;
  }

  /** As {@link RedisServer#skipGracePeriod}, while the slots are where they were at the start. */
  public void skipGracePeriod() {
    for (int i = 0; i < MASTERS; i++) {
      int highestSlot = (i + 1) * SLOTS / MASTERS - 1;
      int tag =
          IntStream.iterate(1, n -> n + 1)
              .filter(n -> JedisClusterCRC16.getSlot(Integer.toString(n)) == highestSlot)
              .findFirst()
              .orElseThrow();
      nodes.get(i).skipGracePeriod(RedisServer.RECOVERY_RECORD + ":{" + tag + "}");
    }
  }

  /** The value of {@code store.redisson}, on one line. */
  public String redisson() {
    return "{clusterServersConfig: {nodeAddresses: %s}}"
        .formatted(nodes.stream().map(node -> "'" + node.url() + "'").toList());
  }

  /** The three first masters, then their replicas. */
  public List<RedisServer> nodes() {
    return List.copyOf(nodes);
  }

  /** The master of the key's slot. Every node must be running. */
  public RedisServer masterOf(String key) {
    int slot = JedisClusterCRC16.getSlot(key);
    return nodes.stream().filter(node -> serves(node, slot)).findFirst().orElseThrow();
  }

  /** Opens the move of a key's slot to the next of the first three nodes. */
  public Move beginMove(String key) {
    RedisServer from = masterOf(key);
    RedisServer to = nodes.get((nodes.indexOf(from) + 1) % MASTERS);
    int slot = JedisClusterCRC16.getSlot(key);
    to.jedis().clusterSetSlotImporting(slot, from.jedis().clusterMyId());
    from.jedis().clusterSetSlotMigrating(slot, to.jedis().clusterMyId());
    return new Move(slot, from, to);
  }

  /** Whether every node knows that all slots are served, and every replica is in sync. */
  public boolean isSettled() {
    return nodes.stream().allMatch(this::isSettled);
  }

  @Override
  public void close() {
    nodes.forEach(RedisServer::close);
  }

  private boolean isSettled(RedisServer node) {
    Jedis jedis = node.jedis();
    String info = jedis.clusterInfo();
    long replicas = jedis.clusterNodes().lines().filter(line -> line.contains("slave")).count();
    return info.contains("cluster_state:ok")
        && info.contains("cluster_slots_ok:" + SLOTS)
        && replicas == nodes.size() - MASTERS
        && (Replication.isMaster(node) || Replication.isInSync(node));
  }

  private static boolean serves(RedisServer node, int slot) {
    return node.jedis()
        .clusterNodes()
        .lines()
        .filter(line -> line.contains("myself,master"))
        .flatMap(line -> Stream.of(line.split(" ")).skip(8))
        .filter(range -> !range.startsWith("["))
        .map(range -> Stream.of(range.split("-")).map(Integer::valueOf).toList())
        .anyMatch(ends -> ends.get(0) <= slot && slot <= ends.get(ends.size() - 1));
  }

  /** A slot that is being migrated between two masters. */
  public final class Move {
    private final int slot;
    private final RedisServer from;
    private final RedisServer to;

    private Move(int slot, RedisServer from, RedisServer to) {
      this.slot = slot;
      this.from = from;
      this.to = to;
    }

    public void carry(String key) {
      from.jedis().migrate("127.0.0.1", to.port(), key, 0, 60_000);
    }

    /** Carries the keys that are left, and gives the slot to its new master. */
    public void finish() {
      while (from.jedis().clusterCountKeysInSlot(slot) > 0) {
        from.jedis().clusterGetKeysInSlot(slot, 100).forEach(this::carry);
      }
      String id = to.jedis().clusterMyId();
      Stream.concat(Stream.of(to, from), nodes.stream().filter(Replication::isMaster))
          .distinct()
          .forEach(node -> node.jedis().clusterSetSlotNode(slot, id));
      // Until the new master's epoch has spread, a later move of the slot could lose to this one.
      patiently().until(() -> nodes.stream().map(RedisCluster::epoch).distinct().count() == 1);
    }
  }

  private static String epoch(RedisServer node) {
    return node.jedis().clusterInfo().replaceFirst("(?s).*cluster_current_epoch:(\\d+).*", "$1");
  }
}
