package dev.lockweave.chaos;

import dev.lockweave.chaos.Fault.DataLoss;
import dev.lockweave.harness.RedisProxy;
import dev.lockweave.harness.RedisServer;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The stores that are made of Redis servers with no replicas. */
final class RedisStores {
  private RedisStores() {}

  static StoreUnderTest single() {
    List<RedisServer> servers = startServers(1);
    FaultyNetwork network = networkTo(servers);
    return new StoreUnderTest(
        worker -> "url: " + url(network, worker, 0),
        worker -> "{singleServerConfig: {address: " + url(network, worker, 0) + "}}",
        CallKind.ON_REDIS,
        fleet -> faults(servers, network, fleet),
        List.of(network::close, () -> servers.forEach(RedisServer::close)));
  }

  static StoreUnderTest quorum() {
    List<RedisServer> servers = startServers(3);
    FaultyNetwork network = networkTo(servers);
    IntFunction<String> settings =
        worker ->
            "quorum: " + IntStream.range(0, 3).mapToObj(i -> url(network, worker, i)).toList();
    return new StoreUnderTest(
        settings,
        StoreUnderTest::noRedisson,
        CallKind.ON_EVERY_STORE,
        fleet -> faults(servers, network, fleet),
        List.of(network::close, () -> servers.forEach(RedisServer::close)));
  }

  static StoreUnderTest shardingProxy() {
    List<RedisServer> shards = startServers(3);
    RedisProxy proxy = RedisProxy.sharding(shards);
    return new StoreUnderTest(
        worker -> "url: '" + proxy.url() + "'",
        StoreUnderTest::noRedisson,
        CallKind.ON_REDIS,
        fleet -> List.of(freeze(shards), restart(shards, fleet), deleteKeys(shards, fleet)),
        List.of(proxy::close, () -> shards.forEach(RedisServer::close)));
  }

  static void deleteLocks(RedisServer server) {
    // One at a time, since a cluster refuses keys of different slots.
    server.query(jedis -> jedis.keys("lockweave:*").stream().map(jedis::del).toList());
  }

  private static List<Fault> faults(
      List<RedisServer> servers, FaultyNetwork network, WorkerFleet fleet) {
    Fault restartForNewWorker =
        new Fault(
            "restart a server empty as a new worker connects",
            DataLoss.RESTORABLE,
            random ->
                network.whileNewWorkerIsCutOff(
                    fleet, random, () -> Fault.pick(random, servers).restart()));
    return network.faultsAnd(
        freeze(servers), restart(servers, fleet), restartForNewWorker, deleteKeys(servers, fleet));
  }

  private static Fault freeze(List<RedisServer> servers) {
    return Fault.lasting(
        "freeze a server",
        random -> {
          RedisServer server = Fault.pick(random, servers);
          server.freeze();
          return server::thaw;
        });
  }

  private static Fault restart(List<RedisServer> servers, WorkerFleet fleet) {
    return new Fault(
        "restart a server empty",
        DataLoss.RESTORABLE,
        random -> {
          fleet.startLongCalls();
          Fault.pick(random, servers).restart();
        });
  }

  private static Fault deleteKeys(List<RedisServer> servers, WorkerFleet fleet) {
    return Fault.deletingKeys(fleet, () -> servers.forEach(RedisStores::deleteLocks));
  }

  private static List<RedisServer> startServers(int count) {
    return Stream.generate(RedisServer::start).limit(count).toList();
  }

  private static FaultyNetwork networkTo(List<RedisServer> servers) {
    return new FaultyNetwork(servers.stream().map(RedisServer::port).toList());
  }

  private static String url(FaultyNetwork network, int worker, int server) {
    return "'redis://127.0.0.1:" + network.port(worker, server) + "'";
  }
}
