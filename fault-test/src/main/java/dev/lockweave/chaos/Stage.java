package dev.lockweave.chaos;

import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.MariaDbServer;
import dev.lockweave.harness.PostgresServer;
import dev.lockweave.harness.RedisCluster;
import dev.lockweave.harness.RedisSentinels;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.Replication;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A running store, and what can go wrong with it. */
record Stage(
    IntFunction<String> store,
    IntFunction<String> redisson,
    List<Kind> kinds,
    List<Fault> faults,
    Runnable end) {
  private static final List<Kind> ALL = List.of(Kind.values());

  /** The stores to choose from. */
  enum Name {
    SINGLE(Stage::single),
    SENTINEL(Stage::sentinel),
    CLUSTER(Stage::cluster),
    QUORUM(Stage::quorum),
    POSTGRES(() -> database(PostgresServer.start())),
    MARIADB(() -> database(MariaDbServer.start()));

    final Supplier<Stage> start;

    Name(Supplier<Stage> start) {
      this.start = start;
    }
  }

  private static Stage single() {
    RedisServer redis = RedisServer.start();
    Network network = new Network(List.of(redis.port()));
    IntFunction<String> url = worker -> "'redis://127.0.0.1:" + network.port(worker, 0) + "'";
    return new Stage(
        worker -> "url: " + url.apply(worker),
        worker -> "{singleServerConfig: {address: " + url.apply(worker) + "}}",
        ALL,
        network.faultsAnd(freeze(List.of(redis)), restart(List.of(redis))),
        () -> {
          network.close();
          redis.close();
        });
  }

  private static Stage sentinel() {
    RedisSentinels group = RedisSentinels.start(2);
    Runnable mend = () -> Fleet.eventually(() -> Replication.replicas(group.master()) == 2);
    Fault crash =
        new Fault(
            "crash the master",
            random -> {
              RedisServer master = group.master();
              master.kill();
              group.awaitSuccessorOf(master);
              master.restart();
              mend.run();
            });
    Fault hang =
        new Fault(
            "freeze the master past a failover",
            random -> {
              RedisServer master = group.master();
              master.freeze();
              group.awaitSuccessorOf(master);
              master.thaw();
              mend.run();
            });
    return new Stage(
        worker -> "redisson: " + group.redisson(),
        worker -> group.redisson(),
        ALL,
        List.of(crash, hang),
        group::close);
  }

  private static Stage cluster() {
    RedisCluster cluster = RedisCluster.withReplicas();
    return new Stage(
        worker -> "redisson: " + cluster.redisson(),
        worker -> cluster.redisson(),
        ALL,
        List.of(
            failover("crash a master", cluster, RedisServer::kill, RedisServer::restart),
            failover(
                "freeze a master past a failover",
                cluster,
                RedisServer::freeze,
                RedisServer::thaw)),
        cluster::close);
  }

  private static Fault failover(
      String name, RedisCluster cluster, Consumer<RedisServer> fell, Consumer<RedisServer> raise) {
    return new Fault(
        name,
        random -> {
          RedisServer master =
              Fault.pick(random, cluster.nodes().stream().filter(Replication::isMaster).toList());
          fell.accept(master);
          Fleet.eventually(
              () ->
                  cluster.nodes().stream()
                          .filter(node -> node != master && Replication.isMaster(node))
                          .count()
                      == 3);
          raise.accept(master);
          Fleet.eventually(cluster::isSettled);
        });
  }

  private static Stage quorum() {
    List<RedisServer> servers = Stream.generate(RedisServer::start).limit(3).toList();
    Network network = new Network(servers.stream().map(RedisServer::port).toList());
    IntFunction<String> store =
        worker ->
            "quorum: "
                + IntStream.range(0, 3)
                    .mapToObj(server -> "'redis://127.0.0.1:" + network.port(worker, server) + "'")
                    .toList();
    return new Stage(
        store,
        Stage::noRLock,
        Kind.ON_EVERY_STORE,
        network.faultsAnd(freeze(servers), restart(servers)),
        () -> {
          network.close();
          servers.forEach(RedisServer::close);
        });
  }

  private static Stage database(DatabaseServer database) {
    Network network = new Network(List.of(database.port()));
    IntFunction<String> store =
        worker ->
            "url: '%s', username: %s, password: %s, driver: '%s'"
                .formatted(
                    database.url(network.port(worker, 0)),
                    DatabaseServer.USER,
                    DatabaseServer.PASSWORD,
                    database.driver());
    Fault freeze =
        Fault.lasting(
            "freeze the database",
            random -> {
              database.freeze();
              return database::thaw;
            });
    Fault crash = new Fault("crash the database", random -> database.restart());
    return new Stage(
        store,
        Stage::noRLock,
        Kind.ON_EVERY_STORE,
        network.faultsAnd(freeze, crash),
        () -> {
          network.close();
          database.close();
        });
  }

  private static String noRLock(int worker) {
    throw new IllegalArgumentException("RLock runs on single, sentinel and cluster only");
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

  private static Fault restart(List<RedisServer> servers) {
    return new Fault("restart a server empty", random -> Fault.pick(random, servers).restart());
  }
}
