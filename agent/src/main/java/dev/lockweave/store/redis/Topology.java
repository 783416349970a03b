package dev.lockweave.store.redis;

import io.netty.channel.EventLoop;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.redisson.api.NodeType;
import org.redisson.client.RedisClient;
import org.redisson.config.Config;
import org.redisson.connection.ConnectionManager;
import org.redisson.connection.MasterSlaveEntry;
import org.redisson.misc.RedisURI;

/** Redisson's knowledge of which servers are masters, and of how to connect to them. */
final class Topology {
  final Names names;
  final boolean cluster;
  final boolean sentinel;

  private final ConnectionManager manager;
  private final @Nullable RedisURI fixedMaster;

  private Topology(ConnectionManager manager, @Nullable RedisURI fixedMaster, Config config) {
    this.manager = manager;
    this.fixedMaster = fixedMaster;
    cluster = config.isClusterConfig();
    sentinel = config.isSentinelConfig();
    names = new Names(cluster, manager.getSubscribeService().isShardingSupported());
  }

  /** Blocks while it asks the Sentinels or nodes, and throws if they do not tell. */
  static Topology discover(RedissonSettings settings, EventLoop loop) {
    Config config = new Config(settings.config);
    config.setEventLoopGroup(loop).setExecutor(loop).setLazyInitialization(true);
    ConnectionManager manager = ConnectionManager.create(config);
    LoopTimer.install(manager.getServiceManager(), loop);
    if (settings.fixedMaster == null) {
      config.setLazyInitialization(false);
      try {
        manager.connect();
      } catch (RuntimeException e) {
        shutDown(manager);
        throw e;
      }
    }
    return new Topology(manager, settings.fixedMaster, config);
  }

  /** Null while no master serves the slot. */
  @Nullable RedisURI masterOf(int slot) {
    if (fixedMaster != null) {
      return fixedMaster;
    }
    MasterSlaveEntry entry = manager.getEntry(slot);
    return entry == null ? null : address(entry);
  }

  Set<RedisURI> masters() {
    return fixedMaster != null
        ? Collections.singleton(fixedMaster)
        : manager.getEntrySet().stream().map(Topology::address).collect(Collectors.toSet());
  }

  /** The server that {@code from} names as {@code host:port}. */
  RedisURI neighbour(RedisURI from, String target) {
    int colon = target.lastIndexOf(':');
    String host = colon == 0 ? from.getHost() : target.substring(0, colon);
    return manager.getServiceManager().toURI(from.getScheme(), host, target.substring(colon + 1));
  }

  /** A client of its own for each connection, because a client resolves its host only once. */
  RedisClient newClient(RedisURI address) {
    MasterSlaveEntry entry = fixedMaster == null ? manager.getEntry(address) : null;
    String tlsName = entry == null ? null : entry.getClient().getConfig().getSslHostname();
    return manager.createClient(NodeType.MASTER, address, tlsName);
  }

  void close() {
    shutDown(manager);
  }

  private static void shutDown(ConnectionManager manager) {
    manager.shutdown(0, 1, TimeUnit.SECONDS);
  }

  private static RedisURI address(MasterSlaveEntry entry) {
    return entry.getClient().getConfig().getAddress();
  }
}
