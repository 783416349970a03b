package dev.lockweave.bench;

import static dev.lockweave.bench.Contender.ANNOTATION;
import static dev.lockweave.bench.Contender.DEDUPE;
import static dev.lockweave.bench.Contender.DEDUPE_ANNOTATION;
import static dev.lockweave.bench.Contender.DIGEST;
import static dev.lockweave.bench.Contender.EACH;
import static dev.lockweave.bench.Contender.FAIR;
import static dev.lockweave.bench.Contender.IN_JVM;
import static dev.lockweave.bench.Contender.LOCK4J;
import static dev.lockweave.bench.Contender.LOCK4J_EAGER;
import static dev.lockweave.bench.Contender.ONCE;
import static dev.lockweave.bench.Contender.ONE_ROUND_TRIP;
import static dev.lockweave.bench.Contender.READ;
import static dev.lockweave.bench.Contender.RLOCK;
import static dev.lockweave.bench.Contender.RLOCK_TRY_LOCK;
import static dev.lockweave.bench.Contender.R_FAIR;
import static dev.lockweave.bench.Contender.R_MULTI;
import static dev.lockweave.bench.Contender.R_QUORUM;
import static dev.lockweave.bench.Contender.R_READ;
import static dev.lockweave.bench.Contender.R_SEMAPHORE;
import static dev.lockweave.bench.Contender.R_SET_NX;
import static dev.lockweave.bench.Contender.R_WRITE;
import static dev.lockweave.bench.Contender.SEMAPHORE;
import static dev.lockweave.bench.Contender.SET_NX;
import static dev.lockweave.bench.Contender.SHEDLOCK;
import static dev.lockweave.bench.Contender.SHEDLOCK_JDBC;
import static dev.lockweave.bench.Contender.SPRING_JDBC;
import static dev.lockweave.bench.Contender.SPRING_PUB_SUB;
import static dev.lockweave.bench.Contender.SPRING_SPIN;
import static dev.lockweave.bench.Contender.WRITE;
import static dev.lockweave.bench.Contender.YAML;
import static dev.lockweave.bench.PerformanceTarget.rate;
import static dev.lockweave.bench.PerformanceTarget.worstWait;

import dev.lockweave.harness.MariaDbServer;
import dev.lockweave.harness.PostgresServer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Everything that is measured, with its targets. Another store is one more {@link Backend}. */
final class BenchmarkGroups {
  interface Group {
    void run(BenchOptions options) throws Exception;
  }

  static final Map<String, Group> ALL = new LinkedHashMap<>();

  private static final Workload ONE_THREAD = Workload.of(1, 16);
  private static final Workload MANY_KEYS = Workload.of(64, 1024);
  private static final Workload ONE_HOT_KEY = Workload.of(32, 1);
  private static final Workload FRESH = Workload.of(64, Workload.FRESH);
  private static final List<Contender> YAML_AND_ANNOTATION = List.of(YAML, ANNOTATION);
  private static final Contender[] PEERS = {
    RLOCK, RLOCK_TRY_LOCK, LOCK4J, LOCK4J_EAGER, SPRING_SPIN, SPRING_PUB_SUB
  };
  // Where nobody waits, how a peer waits makes no difference.
  private static final Contender[] UNCONTENDED_PEERS = {
    RLOCK, RLOCK_TRY_LOCK, LOCK4J, SPRING_SPIN, SPRING_PUB_SUB
  };

  static {
    addComparisons(
        "exclusive",
        RedisBackend::single,
        new Comparison("Exclusive", ONE_THREAD, YAML_AND_ANNOTATION, rate(4, UNCONTENDED_PEERS)),
        new Comparison(
            "Exclusive",
            MANY_KEYS,
            YAML_AND_ANNOTATION,
            rate(3, UNCONTENDED_PEERS),
            rate(1, SET_NX)),
        new Comparison(
            "Exclusive",
            ONE_HOT_KEY.jvms(2),
            YAML_AND_ANNOTATION,
            rate(20, PEERS),
            worstWait(RLOCK)));
    // Just short of the length at which Lockweave, unlike the peers, would send only a hash.
    addComparisons(
        "large-keys",
        RedisBackend::single,
        new Comparison(
            "Exclusive",
            MANY_KEYS.keyLength(1000),
            YAML_AND_ANNOTATION,
            rate(3, RLOCK, SPRING_PUB_SUB)),
        new Comparison(
            "Repeats", FRESH.keyLength(1000), List.of(DEDUPE, DIGEST), rate(1, R_SET_NX)));
    addDistantStores();
    addComparisons(
        "slow-body",
        RedisBackend::single,
        new Comparison(
            "Exclusive",
            ONE_HOT_KEY.jvms(3).bodyMicros(1000),
            List.of(YAML),
            rate(0.9, IN_JVM),
            worstWait(RLOCK)));
    addComparisons(
        "cluster",
        RedisBackend::cluster,
        new Comparison("Three masters", MANY_KEYS, List.of(YAML), rate(2, RLOCK)));
    addComparisons(
        "repeats",
        RedisBackend::single,
        new Comparison(
            "Repeats",
            FRESH,
            List.of(DEDUPE, DEDUPE_ANNOTATION, ONCE),
            rate(1, R_SET_NX),
            rate(2, SHEDLOCK)));
    addComparisons(
        "types",
        RedisBackend::single,
        Stream.of(
                onUsualWorkloads("Fair", FAIR, R_FAIR, 1),
                onUsualWorkloads("Read", READ, R_READ, 1),
                onUsualWorkloads("Write", WRITE, R_WRITE, 1),
                onUsualWorkloads("Semaphore", SEMAPHORE, R_SEMAPHORE, 1),
                onUsualWorkloads("Each", EACH, R_MULTI, 2),
                onUsualWorkloads("Each", EACH, R_MULTI, 100))
            .flatMap(List::stream)
            .toArray(Comparison[]::new));
    Comparison inDatabase =
        new Comparison("Exclusive", MANY_KEYS, List.of(YAML), rate(2, SHEDLOCK_JDBC, SPRING_JDBC));
    addComparisons("postgresql", () -> DatabaseBackend.near(PostgresServer.start()), inDatabase);
    addComparisons("mariadb", () -> DatabaseBackend.near(MariaDbServer.start()), inDatabase);
    ALL.put("deposit", DepositBenchmark::report);
    ALL.put("observe", ObserveBenchmark::report);
    ALL.put("features", FeatureBenchmark::report);
    ALL.put("calls", CallCostBenchmark::report);
    ALL.put("statements", StatementCostBenchmark::report);
    ALL.put("session-batch", SessionBatchBenchmark::report);
    ALL.put("reactions", ReactionBenchmark::report);
    ALL.put("search", SearchBenchmark::report);
    ALL.put("start-up", StartUpBenchmark::report);
    ALL.put("growth", GrowthBenchmark::report);
    ALL.put("discover", DiscoverBenchmark::report);
  }

  private BenchmarkGroups() {}

  /** Every library waits for two round trips, and Lockweave for one. */
  private static void addDistantStores() {
    addComparisons(
        "latency",
        RedisBackend::distant,
        Stream.of(
                distant(
                    "Exclusive",
                    List.of(YAML),
                    rate(1.85, RLOCK, SPRING_PUB_SUB),
                    rate(0.9, ONE_ROUND_TRIP)),
                distant("Read", List.of(READ), rate(1.85, R_READ)),
                distant("Write", List.of(WRITE), rate(1.85, R_WRITE)),
                distant("Semaphore", List.of(SEMAPHORE), rate(1.85, R_SEMAPHORE)),
                Stream.of(Workload.of(1, Workload.FRESH), FRESH)
                    .map(
                        load ->
                            new Comparison(
                                "Repeats, 1 ms away",
                                load,
                                List.of(DEDUPE, ONCE),
                                rate(1, R_SET_NX))))
            .flatMap(comparisons -> comparisons)
            .toArray(Comparison[]::new));
    addComparisons(
        "latency-replica",
        RedisBackend::distantWithReplica,
        distant("With a replica", List.of(YAML), rate(1.85, RLOCK)).toArray(Comparison[]::new));
    addComparisons(
        "latency-quorum",
        RedisBackend::distantQuorum,
        distant("A quorum of three", List.of(YAML), rate(1.85, R_QUORUM))
            .toArray(Comparison[]::new));
    addComparisons(
        "latency-postgresql",
        () -> DatabaseBackend.distant(PostgresServer.start()),
        distant("PostgreSQL", List.of(YAML), rate(1.85, SHEDLOCK_JDBC)).toArray(Comparison[]::new));
  }

  private static Stream<Comparison> distant(
      String name, List<Contender> lockweave, PerformanceTarget... targets) {
    return Stream.of(ONE_THREAD, MANY_KEYS)
        .map(load -> new Comparison(name + ", 1 ms away", load, lockweave, targets));
  }

  private static List<Comparison> onUsualWorkloads(
      String name, Contender lockweave, Contender peer, int keysPerCall) {
    return List.of(
        new Comparison(
            name, ONE_THREAD.keysPerCall(keysPerCall), List.of(lockweave), rate(0.9, peer)),
        new Comparison(
            name, MANY_KEYS.keysPerCall(keysPerCall), List.of(lockweave), rate(0.9, peer)),
        new Comparison(
            name,
            ONE_HOT_KEY.keysPerCall(keysPerCall),
            List.of(lockweave),
            rate(lockweave == FAIR || lockweave == READ ? 2 : 4, peer)));
  }

  private static void addComparisons(
      String group, Supplier<Backend> backend, Comparison... comparisons) {
    ALL.put(
        group,
        options -> {
          try (var pool = new WorkerPool(backend.get(), options)) {
            if (pool.contendForOneKey(IN_JVM, ONE_HOT_KEY).overlaps() == 0) {
              throw new IllegalStateException("The check saw no overlap where only each JVM locks");
            }
            for (Comparison comparison : comparisons) {
              comparison.run(pool, options);
            }
          }
        });
  }
}
