package dev.lockweave.bench;

import static dev.lockweave.bench.Contender.ANNOTATION;
import static dev.lockweave.bench.Contender.DEDUPE;
import static dev.lockweave.bench.Contender.DEDUPE_ANNOTATION;
import static dev.lockweave.bench.Contender.DIGEST;
import static dev.lockweave.bench.Contender.EACH;
import static dev.lockweave.bench.Contender.FAIR;
import static dev.lockweave.bench.Contender.IDIOM;
import static dev.lockweave.bench.Contender.IN_JVM;
import static dev.lockweave.bench.Contender.LOCK4J;
import static dev.lockweave.bench.Contender.LOCK4J_EAGER;
import static dev.lockweave.bench.Contender.ONCE;
import static dev.lockweave.bench.Contender.READ;
import static dev.lockweave.bench.Contender.RLOCK;
import static dev.lockweave.bench.Contender.R_FAIR;
import static dev.lockweave.bench.Contender.R_MULTI;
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
import static dev.lockweave.bench.Contender.TWO_TRIPS;
import static dev.lockweave.bench.Contender.WRITE;
import static dev.lockweave.bench.Contender.YAML;
import static dev.lockweave.bench.Target.rate;
import static dev.lockweave.bench.Target.worstWait;

import dev.lockweave.harness.MariaDbServer;
import dev.lockweave.harness.PostgresServer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Everything that is measured, with its targets. Another store is one more {@link Backend}. */
final class Groups {
  interface Group {
    void run(Options options) throws Exception;
  }

  static final Map<String, Group> ALL = new LinkedHashMap<>();

  private static final Load ALONE = Load.of(1, 16);
  private static final Load SPREAD = Load.of(64, 1024);
  private static final Load HOT = Load.of(32, 1);
  private static final Load FRESH = Load.of(64, Load.FRESH);
  private static final List<Contender> BOTH = List.of(YAML, ANNOTATION);
  private static final Contender[] PEERS = {
    RLOCK, IDIOM, LOCK4J, LOCK4J_EAGER, SPRING_SPIN, SPRING_PUB_SUB
  };
  // Where nobody waits, how a peer waits makes no difference.
  private static final Contender[] UNCONTENDED = {
    RLOCK, IDIOM, LOCK4J, SPRING_SPIN, SPRING_PUB_SUB
  };

  static {
    races(
        "exclusive",
        RedisBackend::single,
        new Race("Exclusive", ALONE, BOTH, rate(2, UNCONTENDED)),
        new Race("Exclusive", SPREAD, BOTH, rate(3, UNCONTENDED), rate(1, SET_NX)),
        new Race("Exclusive", HOT.jvms(2), BOTH, rate(10, PEERS), worstWait(RLOCK)));
    // Just short of the length at which Lockweave, unlike the peers, would send only a hash.
    races(
        "large-keys",
        RedisBackend::single,
        new Race("Exclusive", SPREAD.keyLength(1000), BOTH, rate(3, RLOCK, SPRING_PUB_SUB)),
        new Race("Repeats", FRESH.keyLength(1000), List.of(DEDUPE, DIGEST), rate(2, R_SET_NX)));
    races(
        "latency",
        RedisBackend::distant,
        new Race("1 ms away", ALONE, List.of(YAML), rate(0.85, TWO_TRIPS)),
        new Race("1 ms away", SPREAD, List.of(YAML), rate(1, RLOCK, LOCK4J, SPRING_PUB_SUB)));
    races(
        "slow-body",
        RedisBackend::single,
        new Race(
            "Exclusive",
            HOT.jvms(3).bodyMicros(1000),
            List.of(YAML),
            rate(0.9, IN_JVM),
            worstWait(RLOCK)));
    races(
        "cluster",
        RedisBackend::cluster,
        new Race("Three masters", SPREAD, List.of(YAML), rate(2, RLOCK)));
    races(
        "repeats",
        RedisBackend::single,
        new Race(
            "Repeats",
            FRESH,
            List.of(DEDUPE, DEDUPE_ANNOTATION, ONCE),
            rate(2, R_SET_NX, SHEDLOCK)));
    races(
        "types",
        RedisBackend::single,
        Stream.of(
                shapes("Fair", FAIR, R_FAIR, 1),
                shapes("Read", READ, R_READ, 1),
                shapes("Write", WRITE, R_WRITE, 1),
                shapes("Semaphore", SEMAPHORE, R_SEMAPHORE, 1),
                shapes("Each", EACH, R_MULTI, 2),
                shapes("Each", EACH, R_MULTI, 100))
            .flatMap(List::stream)
            .toArray(Race[]::new));
    Race inDatabase =
        new Race("Exclusive", SPREAD, List.of(YAML), rate(2, SHEDLOCK_JDBC, SPRING_JDBC));
    races("postgresql", () -> new DatabaseBackend(PostgresServer.start()), inDatabase);
    races("mariadb", () -> new DatabaseBackend(MariaDbServer.start()), inDatabase);
    ALL.put("calls", CallCosts::report);
    ALL.put("reactions", Reactions::report);
    ALL.put("start-up", StartUp::report);
    ALL.put("growth", Growth::report);
  }

  private Groups() {}

  private static List<Race> shapes(String name, Contender ours, Contender peer, int keysPerCall) {
    return List.of(
        new Race(name, ALONE.keysPerCall(keysPerCall), List.of(ours), rate(0.9, peer)),
        new Race(name, SPREAD.keysPerCall(keysPerCall), List.of(ours), rate(0.9, peer)),
        new Race(name, HOT.keysPerCall(keysPerCall), List.of(ours), rate(2, peer)));
  }

  private static void races(String group, Supplier<Backend> backend, Race... races) {
    ALL.put(
        group,
        options -> {
          try (var fleet = new Fleet(backend.get(), options)) {
            if (fleet.crowd(IN_JVM, HOT).overlaps() == 0) {
              throw new IllegalStateException("The check saw no overlap where only each JVM locks");
            }
            for (Race race : races) {
              race.run(fleet, options);
            }
          }
        });
  }
}
