package dev.lockweave.bench;

import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.RedisCluster;
import dev.lockweave.harness.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import redis.clients.jedis.args.FlushMode;

/** Redis on loopback. */
record RedisBackend(List<RedisServer> servers, Optional<FaultProxy> proxy) implements Backend {
  static Backend single() {
    return new RedisBackend(List.of(RedisServer.start()), Optional.empty());
  }

  /** One server, with a millisecond added to each round trip. */
  static Backend withLatency() {
    var server = RedisServer.start();
    var proxy = FaultProxy.to(server.port());
    proxy.delay(Duration.ofMillis(1));
    return new RedisBackend(List.of(server), Optional.of(proxy));
  }

  /** Three masters. */
  static Backend cluster() {
    return new RedisBackend(RedisCluster.start().nodes(), Optional.empty());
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
    servers.forEach(RedisServer::skipGracePeriod);
  }

  @Override
  public void close() {
    proxy.ifPresent(FaultProxy::close);
    servers.forEach(RedisServer::close);
  }
}
