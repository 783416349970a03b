package dev.lockweave.store.redis;

import dev.lockweave.host.Log;
import dev.lockweave.store.StoreRequest;
import dev.lockweave.store.StoreRequest.Kind;
import dev.lockweave.text.Printable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What is known of one master: its clock, its replicas, and whether it has just restarted. */
final class Server {
  /** From the second in which a server restarts, holders put locks back and nobody takes one. */
  static final long GRACE_MILLIS = 4000;

  final String name;
  final Replicas replicas;

  private final Connector store;
  private long clockOffsetMillis;
  private long graceEndMillis;
  private boolean warned;

  Server(String name, Heirs heirs, Connector store) {
    this.name = name;
    this.store = store;
    replicas = new Replicas(name, heirs, store.settings, store.health);
  }

  /** A reply takes time to arrive, so this errs towards the past, and deadlines end early. */
  void setClock(long serverMillis) {
    clockOffsetMillis = serverMillis - Math.floorDiv(System.nanoTime(), 1_000_000L) - 1;
  }

  /** The time by the server's clock after which it must ignore the request. */
  long deadline(StoreRequest request) {
    long deadline = clock(request.deadline());
    return request.kind == Kind.RESTORE ? Math.min(deadline, graceEndMillis) : deadline;
  }

  /** Takes in a new connection's INFO, and says whether to put locks back. */
  boolean greeted(Info info) {
    warnOnce(info);
    replicas.update(info);
    long now = clock(System.nanoTime());
    if (!store.restarts.isRestarted(name, info, now)) {
      return false;
    }
    graceEndMillis = info.startMillis(now) + GRACE_MILLIS;
    String left = Printable.duration(Duration.ofMillis(Math.max(0, graceEndMillis - now)));
    Log.warn(name + " has restarted. It grants no lock for " + left + ", while holders check in");
    // A server that kept its data lacks a lock because it was deleted, for all that one can tell.
    return now < graceEndMillis && info.startedEmpty();
  }

  /** Why the request must not be sent now, or null. */
  @Nullable String objection(StoreRequest request, long nanoTime) {
    boolean grace = clock(nanoTime) <= graceEndMillis;
    if (request.kind == Kind.ACQUIRE) {
      return grace ? name + " has just restarted, and grants no lock yet" : replicas.shortage();
    }
    return request.kind == Kind.RESTORE && !grace ? "It is too late to put the lock back" : null;
  }

  private long clock(long nanoTime) {
    return Math.floorDiv(nanoTime, 1_000_000L) + clockOffsetMillis;
  }

  private void warnOnce(Info info) {
    if (warned) {
      return;
    }
    warned = true;
    if (info.isEmpty()) {
      Log.warn(name + " refuses INFO, so its restarts go unnoticed and replicas: auto means 0");
    }
    info.eviction()
        .map(policy -> name + " has maxmemory-policy " + policy + ", which can evict a held lock")
        .ifPresent(problem -> Log.warn(problem + ". Set it to noeviction"));
  }
}
