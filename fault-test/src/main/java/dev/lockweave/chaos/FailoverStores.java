package dev.lockweave.chaos;

import dev.lockweave.chaos.Fault.DataLoss;
import dev.lockweave.harness.RedisCluster;
import dev.lockweave.harness.RedisSentinels;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.Replication;
import java.util.List;
import java.util.function.Consumer;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/** The Redis deployments in which a replica takes over from a master that has failed. */
final class FailoverStores {
  private FailoverStores() {}

  static StoreUnderTest sentinel() {
    RedisSentinels group = RedisSentinels.start(2);
    return new StoreUnderTest(
        worker -> "redisson: " + group.redisson(),
        worker -> group.redisson(),
        CallKind.ON_REDIS,
        fleet ->
            List.of(
                failover(
                    "crash the master",
                    () -> failOver(group, RedisServer::kill, RedisServer::restart)),
                failover(
                    "freeze the master past a failover",
                    () -> failOver(group, RedisServer::freeze, RedisServer::thaw)),
                failover(
                    "crash the master as a new worker starts",
                    () -> failOver(group, crashAndReplaceWorker(fleet), RedisServer::restart)),
                failover("promote a lagging replica", () -> promoteLaggingReplica(group, fleet)),
                Fault.deletingKeys(fleet, () -> RedisStores.deleteLocks(group.master()))),
        List.of(group::close));
  }

  static StoreUnderTest cluster() {
    RedisCluster cluster = RedisCluster.withReplicas();
    return new StoreUnderTest(
        worker -> "redisson: " + cluster.redisson(),
        worker -> cluster.redisson(),
        CallKind.ON_REDIS,
        fleet ->
            List.of(
                failover("crash a master", cluster, RedisServer::kill, RedisServer::restart),
                failover(
                    "freeze a master past a failover",
                    cluster,
                    RedisServer::freeze,
                    RedisServer::thaw),
                failover(
                    "crash a master as a new worker starts",
                    cluster,
                    crashAndReplaceWorker(fleet),
                    RedisServer::restart),
                Fault.deletingKeys(
                    fleet, () -> masters(cluster).forEach(RedisStores::deleteLocks))),
        List.of(cluster::close));
  }

  private static Consumer<RedisServer> crashAndReplaceWorker(WorkerFleet fleet) {
    return master -> {
      master.kill();
      fleet.replace(0);
    };
  }

  private static Fault failover(String name, Runnable inject) {
    return new Fault(name, DataLoss.RESTORABLE, random -> inject.run());
  }

  private static void failOver(
      RedisSentinels group, Consumer<RedisServer> fail, Consumer<RedisServer> repair) {
    RedisServer master = group.master();
    fail.accept(master);
    group.awaitSuccessorOf(master);
    repair.accept(master);
    WorkerFleet.eventually(() -> Replication.replicas(group.master()) == 2);
  }

  /** One replica confirms the locks but may not be promoted. The other stops replicating. */
  private static void promoteLaggingReplica(RedisSentinels group, WorkerFleet fleet) {
    RedisServer master = group.master();
    List<RedisServer> replicas = group.servers().stream().filter(s -> s != master).toList();
    RedisServer upToDate = replicas.get(0);
    RedisServer lagging = replicas.get(1);
    configure(upToDate, "replica-priority", "0");
    // With a password that the master does not want, the replica cannot connect again.
    configure(lagging, "masterauth", "wrong");
    lagging.query(jedis -> jedis.clientKill(new ClientKillParams().type(ClientType.MASTER)));
    // Long enough for windows to open that the lagging replica never hears of.
    Fault.pause(CallKind.ONCE.window.toMillis() / 2);
    fleet.startLongCalls();
    failOver(
        group,
        RedisServer::kill,
        failed -> {
          configure(upToDate, "replica-priority", "100");
          configure(lagging, "masterauth", "");
          failed.restart();
        });
  }

  private static Fault failover(
      String name, RedisCluster cluster, Consumer<RedisServer> fail, Consumer<RedisServer> repair) {
    return new Fault(
        name,
        DataLoss.RESTORABLE,
        random -> {
          RedisServer master = Fault.pick(random, masters(cluster));
          fail.accept(master);
          WorkerFleet.eventually(
              () ->
                  cluster.nodes().stream()
                          .filter(node -> node != master && Replication.isMaster(node))
                          .count()
                      == 3);
          repair.accept(master);
          WorkerFleet.eventually(cluster::isSettled);
        });
  }

  /** Sentinel makes a server save its settings, so this saves too. */
  private static void configure(RedisServer server, String name, String value) {
    server.query(jedis -> jedis.configSet(name, value));
    server.query(Jedis::configRewrite);
  }

  private static List<RedisServer> masters(RedisCluster cluster) {
    return cluster.nodes().stream().filter(Replication::isMaster).toList();
  }
}
