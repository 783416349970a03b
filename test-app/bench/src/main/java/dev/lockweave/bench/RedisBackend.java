package dev.lockweave.bench;

import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import redis.clients.jedis.args.FlushMode;

/** Redis on loopback. */
record RedisBackend(List<RedisServer> servers, Optional<FaultProxy> proxy) implements Backend {
  private static final int SLOTS = 16_384;

  static Backend single() {
    return new RedisBackend(List.of(RedisServer.start()), Optional.empty());
  }

  /** One server, with a millisecond added to each round trip. */
  static Backend distant() {
    var server = RedisServer.start();
    var proxy = FaultProxy.to(server.port());
    proxy.delay(Duration.ofMillis(1));
    return new RedisBackend(List.of(server), Optional.of(proxy));
  }

  /** Three masters. */
  static Backend cluster() {
    var masters = Stream.generate(() -> RedisServer.start("cluster-enabled yes")).limit(3).toList();
    for (int i = 0; i < 3; i++) {
      masters.get(i).jedis().clusterAddSlotsRange(i * SLOTS / 3, (i + 1) * SLOTS / 3 - 1);
      masters.get(i).jedis().clusterMeet("127.0.0.1", masters.get(0).port());
    }
    await()
        .atMost(Child.PATIENCE)
        .until(
            () ->
                masters.stream()
                    .allMatch(master -> master.jedis().clusterInfo().contains("cluster_state:ok")));
    return new RedisBackend(masters, Optional.empty());
  }

  @Override
  public String store() {
    return isCluster()
        ? "{timeout: 1m, redisson: {clusterServersConfig: {nodeAddresses: ['%s']}}}"
            .formatted(url())
        : "{timeout: 1m, url: '%s'}".formatted(url());
  }

  @Override
  public String url() {
    return proxy.map(FaultProxy::url).orElse(servers.get(0).url());
  }

  @Override
  public boolean isCluster() {
    return servers.size() > 1;
  }

  @Override
  public long cpuNanos() {
    return servers.stream()
        .flatMap(server -> server.jedis().info("cpu").lines())
        .filter(line -> line.matches("used_cpu_(sys|user):.*"))
        .mapToLong(line -> (long) (Double.parseDouble(line.split(":")[1]) * 1e9))
        .sum();
  }

  @Override
  public void clear() {
    servers.forEach(server -> server.jedis().flushAll(FlushMode.SYNC));
  }

  @Override
  public void close() {
    proxy.ifPresent(FaultProxy::close);
    servers.forEach(RedisServer::close);
  }
}
