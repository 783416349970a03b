package dev.lockweave.bench;

import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.RedisCluster;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.Replication;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import redis.clients.jedis.args.FlushMode;

/** Redis on loopback. */
record RedisBackend(
    Topology topology,
    List<RedisServer> masters,
    List<RedisServer> replicas,
    List<FaultProxy> proxies)
    implements Backend {
  enum Topology {
    SINGLE,
    CLUSTER,
    QUORUM
  }

  static Backend single() {
    return new RedisBackend(Topology.SINGLE, List.of(RedisServer.start()), List.of(), List.of());
  }

  /** Three masters. */
  static Backend cluster() {
    return new RedisBackend(Topology.CLUSTER, RedisCluster.start().nodes(), List.of(), List.of());
  }

  static Backend distant() {
    return distant(Topology.SINGLE, List.of(RedisServer.start()), List.of());
  }

  /** The replica is next to its master. */
  static Backend distantWithReplica() {
    var master = RedisServer.start(Replication.PROMPT);
    return distant(Topology.SINGLE, List.of(master), List.of(Replication.replicaOf(master)));
  }

  static Backend distantQuorum() {
    return distant(
        Topology.QUORUM, Stream.generate(RedisServer::start).limit(3).toList(), List.of());
  }

  private static Backend distant(
      Topology topology, List<RedisServer> masters, List<RedisServer> replicas) {
    var proxies = masters.stream().map(master -> Backend.distantLink(master.port())).toList();
    return new RedisBackend(topology, masters, replicas, proxies);
  }

  @Override
  public String store() {
    return switch (topology) {
      case SINGLE -> "{timeout: 1m, url: '%s'}".formatted(url());
      case CLUSTER ->
          "{timeout: 1m, redisson: {clusterServersConfig: {nodeAddresses: ['%s']}}}"
              .formatted(url());
      case QUORUM -> "{timeout: 1m, quorum: ['%s']}".formatted(url().replace(" ", "', '"));
    };
  }

  @Override
  public String url() {
    return proxies.isEmpty()
        ? masters.get(0).url()
        : proxies.stream().map(FaultProxy::url).collect(Collectors.joining(" "));
  }

  @Override
  public boolean isCluster() {
    return topology == Topology.CLUSTER;
  }

  @Override
  public long cpuNanos() {
    return masters.stream()
        .flatMap(server -> server.jedis().info("cpu").lines())
        .filter(line -> line.matches("used_cpu_(sys|user):.*"))
        .mapToLong(line -> (long) (Double.parseDouble(line.split(":")[1]) * 1e9))
        .sum();
  }

  @Override
  public void clear() {
    masters.forEach(server -> server.jedis().flushAll(FlushMode.SYNC));
    masters.forEach(RedisServer::skipGracePeriod);
  }

  @Override
  public void close() {
    proxies.forEach(FaultProxy::close);
    replicas.forEach(RedisServer::close);
    masters.forEach(RedisServer::close);
  }
}
