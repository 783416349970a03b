package dev.lockweave.store.redis;

import dev.lockweave.host.Log;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.StoreSettings;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** How many replicas of one master must confirm a grant or a renewal, and whether they do. */
final class Replicas {
  private final String master;
  private final String part;
  private final boolean auto;
  private final StoreHealth health;
  private final String waitMillis;
  private final Heirs heirs;
  private int needed;
  private @Nullable String shortage;

  Replicas(String master, Heirs heirs, StoreSettings settings, StoreHealth health) {
    this.master = master;
    this.heirs = heirs;
    this.health = health;
    part = "Replication of " + master;
    auto = settings.replicas == StoreSettings.AUTO_REPLICAS;
    needed = auto ? 0 : settings.replicas;
    waitMillis = Long.toString(Math.max(1, settings.timeout.toMillis() / 2));
  }

  boolean areNeeded() {
    return needed > 0;
  }

  /** Why nothing can be granted, or null. */
  @Nullable String shortage() {
    return shortage;
  }

  /** Follows the replicas as they come and go. Completes once it has decided. */
  CompletableFuture<Void> update(Info info) {
    if (auto && info.isMaster()) {
      List<String> online = info.onlineReplicas();
      heirs.note(online);
      if (!online.isEmpty()) {
        needed = 1;
      } else if (needed > 0) {
        return heirs.anyPromoted().thenAccept(this::lastOneLeft);
      }
    }
    return CompletableFuture.completedFuture(null);
  }

  /** Follows what was written with a WAIT, and runs {@code then} when {@link #shortage} tells. */
  void confirm(Wire wire, Runnable then) {
    confirm(wire, waitMillis, then);
  }

  /** Finds out whether a shortage is over, without holding up the releases behind it. */
  void probe(Wire wire) {
    if (shortage != null) {
      confirm(wire, "1", () -> {});
      wire.flush();
    }
  }

  void retire() {
    health.retired(part);
  }

  private void confirm(Wire wire, String millis, Runnable then) {
    int asked = needed;
    wire.write(
        Arrays.asList("WAIT", Integer.toString(asked), millis),
        reply -> {
          if (reply instanceof Long && (Long) reply >= asked) {
            recovered();
            then.run();
          } else {
            wire.send(
                info -> update(new Info(info)).thenRun(() -> fellShort(wire, reply, then)),
                "INFO",
                "replication");
          }
        });
  }

  private void fellShort(Wire wire, Object confirmed, Runnable then) {
    if (needed > 0) {
      String why =
          confirmed instanceof Fault
              ? ((Fault) confirmed).message
              : confirmed + " of the " + needed + " needed answered";
      shortage = master + " cannot confirm locks on its replicas: " + why;
      if (!wire.closed.isDone()) {
        health.down(part, shortage);
      }
    }
    then.run();
  }

  private void lastOneLeft(boolean promoted) {
    if (!promoted && needed > 0) {
      needed = 0;
      Log.warn(master + " has no replica left: a failover can now lose the locks that it grants");
      recovered();
    }
  }

  private void recovered() {
    if (shortage != null) {
      shortage = null;
      health.up(part);
    }
  }
}
