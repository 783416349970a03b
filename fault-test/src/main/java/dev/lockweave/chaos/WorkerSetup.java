package dev.lockweave.chaos;

import static java.util.stream.Collectors.joining;

import dev.lockweave.LockException;
import dev.lockweave.harness.Jvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * How the workers are started.
 *
 * @param accounts null if no deposits are made
 */
record WorkerSetup(StoreUnderTest store, LockClient.Type locker, Accounts accounts, int threads) {
  static final Duration LEASE = Duration.ofSeconds(2);
  static final Duration WAIT = Duration.ofMillis(500);

  Jvm jvm(int worker, Path journal, long seed) {
    Jvm jvm =
        Jvm.main(Worker.class)
            .options("-Xmx" + (locker == LockClient.Type.AGENT ? 64 : 256) + "m")
            // When G1 is full, every thread fails to allocate, and not only the one that filled it.
            .options("-XX:-UseSerialGC", "-XX:+UseG1GC")
            .property("threads", threads)
            .property("journal", journal)
            .property("seed", seed)
            .property("kinds", kinds().stream().map(CallKind::name).collect(joining(",")))
            .property("locker", locker);
    if (accounts != null) {
      jvm.property("accounts", accounts.url()).classPath(accounts.driver());
    }
    return locker == LockClient.Type.AGENT
        ? jvm.classPath(LockException.class).rules(rules(worker, "1s"))
        : jvm.inheritClassPath().property("redisson", store.redissonConfig().apply(worker));
  }

  String rules(int worker, String timeout) {
    return """
    store: {%s, timeout: %s}
    watchdog: %dms
    defaults: {wait: %dms, on-lost: throw, warn-hold: 500ms}
    rules:
    """
            .formatted(store.settings().apply(worker), timeout, LEASE.toMillis(), WAIT.toMillis())
        + kinds().stream().map(CallKind::rule).collect(joining());
  }

  private List<CallKind> kinds() {
    var kinds =
        new ArrayList<>(
            locker == LockClient.Type.AGENT ? store.kinds() : List.of(CallKind.EXCLUSIVE));
    if (accounts != null) {
      kinds.add(CallKind.DEPOSIT);
    }
    return kinds;
  }
}
