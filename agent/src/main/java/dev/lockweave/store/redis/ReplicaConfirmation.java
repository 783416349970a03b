package dev.lockweave.store.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.lockweave.host.Log;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.StoreSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.redisson.client.RedisClient;
import org.redisson.client.protocol.RedisCommands;
import org.redisson.connection.MasterSlaveEntry;

/** How many replicas of one master must confirm a grant or a renewal, and whether they do. */
final class ReplicaConfirmation {
  private static final long MAX_SHORTAGE_CHECK_MILLIS = 250;

  private final String master;
  private final RedissonSession session;
  private final MasterSlaveEntry entry;
  private final StoreHealth health;
  private final Duration timeout;
  private final boolean auto;
  private final FeatureTrial waitCommand = new FeatureTrial();

  /**
   * Under Sentinel, every replica that the master has had, and the replication id that it followed.
   */
  private final Map<String, String> formerReplicas = new HashMap<>();

  private int needed;
  private long shortageCheckMillis = 1;
  private boolean askingReplicas;
  private @Nullable String shortage;

  ReplicaConfirmation(
      String master,
      RedissonSession session,
      MasterSlaveEntry entry,
      StoreSettings settings,
      StoreHealth health) {
    this.master = master;
    this.session = session;
    this.entry = entry;
    this.health = health;
    timeout = settings.timeout;
    auto = settings.replicas == StoreSettings.AUTO_REPLICAS;
    needed = auto ? 0 : settings.replicas;
  }

  /** How many replicas a batch waits for. */
  int needed() {
    return waitCommand.isRefused() ? 0 : needed;
  }

  boolean isWaitRefused() {
    return waitCommand.isRefused();
  }

  /** Why nothing can be granted, or null. */
  @Nullable String shortage() {
    return shortage;
  }

  /** Follows the replicas as they come and go, and finds out whether a shortage is over. */
  CompletableFuture<?> probed(ServerInfo info) {
    update(info);
    if (needed == 0) {
      return completedFuture(null);
    }
    return waitCommand
        .run(() -> session.command(entry, "WAIT", 0, 1).thenApply(count -> true))
        .thenCompose(
            supported -> {
              if (waitCommand.isRefused() && !auto) {
                fallShort("it refuses WAIT. Set store.replicas to auto or 0");
              } else if (waitCommand.isRefused()) {
                recover();
              }
              return supported && shortage != null ? checkShortage() : completedFuture(false);
            });
  }

  /**
   * Sends a WAIT, if one is needed, for what this connection has just written. The future never
   * fails. It gives the reason why those writes do not count, if they do not.
   */
  CompletableFuture<Optional<String>> confirm() {
    if (needed() == 0 || shortage != null) {
      return completedFuture(Optional.ofNullable(shortage));
    }
    return waitFor(Math.max(1, timeout.toMillis() / 2))
        .thenCompose(
            confirmed -> {
              Optional<String> why = Optional.ofNullable(shortage);
              return confirmed
                  ? completedFuture(why)
                  : afterShortWait().thenApply(done -> why.filter(unused -> needed > 0));
            });
  }

  void retire() {
    health.forget(healthPart());
  }

  /**
   * The wait starts short, as it holds up releases. It must grow, because up to Redis 7.0 a WAIT
   * covers other clients' writes too, and a distant replica is never quite level with those.
   */
  private CompletableFuture<Boolean> checkShortage() {
    long millis = shortageCheckMillis;
    long limit = Math.max(1, Math.min(MAX_SHORTAGE_CHECK_MILLIS, timeout.toMillis() / 2));
    shortageCheckMillis = Math.min(2 * millis, limit);
    return waitFor(millis);
  }

  private CompletableFuture<Boolean> waitFor(long millis) {
    int asked = needed;
    return session
        .command(entry, "WAIT", asked, millis)
        .handle(
            (count, failure) -> {
              if (failure == null && (Long) count >= asked) {
                recover();
                return true;
              }
              if (failure != null && !RedisErrors.isUnanswered(failure)) {
                waitCommand.reset();
              }
              if (needed > 0) {
                shortage =
                    shortageBecause(
                        failure != null
                            ? RedisErrors.describe(failure)
                            : count + " of the " + asked + " needed answered");
              }
              return false;
            });
  }

  /** A replica that has just left the master is no outage under {@code auto}. */
  private CompletableFuture<Void> afterShortWait() {
    return session
        .command(entry, "INFO", "replication")
        .thenCompose(info -> update(new ServerInfo((String) info)))
        .handle(
            (updated, failure) -> {
              if (shortage != null && (failure == null || !RedisErrors.isUnanswered(failure))) {
                health.markDown(healthPart(), shortage);
              }
              return null;
            });
  }

  private CompletableFuture<Void> update(ServerInfo info) {
    List<String> online = info.onlineReplicas();
    if (auto && info.isMaster() && !online.isEmpty()) {
      needed = 1;
      if (session.sentinel) {
        online.forEach(address -> formerReplicas.put(address, info.replicationId()));
      }
    } else if (auto && info.isMaster() && needed > 0 && !askingReplicas) {
      askingReplicas = true;
      return anyReplicaPromoted().thenAccept(this::lastReplicaLeft);
    }
    return completedFuture(null);
  }

  private void lastReplicaLeft(boolean promoted) {
    askingReplicas = false;
    if (!promoted) {
      needed = 0;
      Log.warn(master + " has no replica left: a failover can now lose the locks that it grants");
      recover();
    }
  }

  /**
   * When Sentinel promotes a replica, the old master takes writes for some seconds more, and looks
   * like a master whose replica has died. Only the replica can tell the two apart.
   */
  private CompletableFuture<Boolean> anyReplicaPromoted() {
    return formerReplicas.keySet().stream()
        .map(this::wasPromoted)
        .reduce(completedFuture(false), (one, other) -> one.thenCombine(other, Boolean::logicalOr));
  }

  /** No, if it does not answer, or if the master at its address never followed this one. */
  private CompletableFuture<Boolean> wasPromoted(String address) {
    RedisClient replica = session.clientOf(entry.getClient(), address);
    return replica
        .connectAsync()
        .thenCompose(
            connection ->
                connection.<Map<String, String>, Map<String, String>>async(
                    RedisCommands.INFO_REPLICATION))
        .handle(
            (info, failure) -> {
              replica.shutdownAsync();
              return failure == null
                  && "master".equals(info.get("role"))
                  && Objects.equals(info.get("master_replid2"), formerReplicas.get(address));
            })
        .toCompletableFuture();
  }

  private void fallShort(String why) {
    shortage = shortageBecause(why);
    health.markDown(healthPart(), shortage);
  }

  private String shortageBecause(String why) {
    return master + " cannot confirm locks on its replicas: " + why;
  }

  private void recover() {
    if (shortage != null) {
      shortage = null;
      shortageCheckMillis = 1;
      health.markUp(healthPart());
    }
  }

  private String healthPart() {
    return "Replication of " + master;
  }
}
