package dev.lockweave.store.redis;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.redisson.client.RedisClient;
import org.redisson.misc.RedisURI;

/**
 * The replicas that a master has had. When Sentinel promotes one, the old master takes writes for
 * some seconds more, and looks just like a master whose replica has died. Only the replica can
 * tell.
 */
final class Heirs {

  private static final long VALID_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Topology topology;
  private final RedisURI master;
  private final Duration timeout;
  private final Set<String> addresses = new HashSet<>();
  private @Nullable CompletableFuture<Boolean> answer;
  private long askedAt;

  Heirs(Topology topology, RedisURI master, Duration timeout) {
    this.timeout = timeout;
    this.topology = topology;
    this.master = master;
  }

  void note(List<String> online) {
    if (topology.sentinel) {
      addresses.addAll(online);
    }
  }

  /** One that does not answer counts as not promoted. */
  CompletableFuture<Boolean> anyPromoted() {
    if (answer == null || (answer.isDone() && System.nanoTime() - askedAt > VALID_NANOS)) {
      askedAt = System.nanoTime();
      answer =
          addresses.stream()
              .map(this::isMaster)
              .reduce((one, other) -> one.thenCombine(other, Boolean::logicalOr))
              .orElse(CompletableFuture.completedFuture(false));
    }
    return answer;
  }

  private CompletableFuture<Boolean> isMaster(String address) {
    CompletableFuture<Boolean> isMaster = new CompletableFuture<>();
    RedisClient client = topology.newClient(topology.neighbour(master, address));
    client
        .getTimer()
        .newTimeout(late -> isMaster.complete(false), timeout.toMillis(), TimeUnit.MILLISECONDS);
    client
        .connectAsync()
        .whenComplete(
            (connection, failure) -> {
              isMaster.thenRun(client::shutdownAsync);
              if (failure != null) {
                isMaster.complete(false);
              } else {
                new Wire(connection.getChannel())
                    .send(
                        info -> isMaster.complete(new Info(info).isMaster()),
                        "INFO",
                        "replication");
              }
            });
    return isMaster;
  }
}
