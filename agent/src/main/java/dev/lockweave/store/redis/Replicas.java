package dev.lockweave.store.redis;

import dev.lockweave.host.Log;
import dev.lockweave.store.Health;
import dev.lockweave.store.StoreSettings;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How many replicas of one master must confirm a grant or a renewal, and whether they do. */
final class Replicas {
  private final String master;
  private final String part;
  private final int configured;
  private final Health health;
  private final String waitMillis;
  private int needed;
  private @Nullable String shortage;

  Replicas(String master, StoreSettings settings, Health health) {
    this.master = master;
    this.health = health;
    part = "Replication of " + master;
    configured = settings.replicas;
    needed = Math.max(0, configured);
    waitMillis = Long.toString(Math.max(1, settings.timeout.toMillis() / 2));
  }

  boolean areNeeded() {
    return needed > 0;
  }

  /** Why nothing can be granted, or null. */
  @Nullable String shortage() {
    return shortage;
  }

  void update(Info info) {
    if (configured == StoreSettings.AUTO_REPLICAS && !info.isEmpty()) {
      int before = needed;
      needed = (int) Math.min(1, info.onlineReplicas());
      if (needed < before) {
        Log.warn(master + " has no replica left: a failover can now lose the locks that it grants");
        recovered();
      }
    }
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
            wire.send(info -> fellShort(reply, info, then), "INFO", "replication");
          }
        });
  }

  private void fellShort(Object confirmed, Object info, Runnable then) {
    update(new Info(info));
    if (needed > 0) {
      String why =
          confirmed instanceof Fault
              ? ((Fault) confirmed).message
              : confirmed + " of the " + needed + " needed answered";
      shortage = master + " cannot confirm locks on its replicas: " + why;
      if (!(info instanceof Fault && ((Fault) info).unanswered)) {
        health.down(part, shortage);
      }
    }
    then.run();
  }

  private void recovered() {
    if (shortage != null) {
      shortage = null;
      health.up(part);
    }
  }
}
