package dev.lockweave.store.redis;

import dev.lockweave.store.StoreHealth;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong with one master, as callers, the log and the metrics are told. It can be out of
 * reach, refuse writes, or have lost one shard behind a proxy. Each of these is an outage.
 */
final class MasterHealth {
  private final String name;
  private final String writesPart;
  private final String shardPart;
  private final StoreHealth store;

  private @Nullable String outage;
  private boolean refusesWrites;
  private boolean retired;

  MasterHealth(String name, StoreHealth store) {
    this.name = name;
    this.store = store;
    writesPart = "Writing to " + name;
    shardPart = "A shard behind " + name;
  }

  /** Why the master is out of reach, or null. */
  @Nullable String outage() {
    return outage;
  }

  /** Such a master grants nothing, but is still sent renewals and releases. */
  boolean refusesWrites() {
    return refusesWrites;
  }

  /** A probe has been answered. Only one that {@code wrote} shows that writes work again. */
  void markUp(List<RedisServerState> servers, boolean wrote, @Nullable String failedShard) {
    outage = null;
    store.markUp(name);
    boolean refused = servers.stream().anyMatch(server -> noteWriteError(server.writeError));
    if (wrote && !refused && servers.get(0).writeError.isEmpty()) {
      refusesWrites = false;
      store.markUp(writesPart);
    }
    if (failedShard == null) {
      store.markUp(shardPart);
    } else {
      store.markDown(shardPart, shardPart + " is unavailable: " + failedShard);
    }
  }

  /** Returns the message for callers. */
  String markDown(String why) {
    String message = unavailable(why);
    outage = message;
    store.markDown(name, message);
    return message;
  }

  /** Logs an error that the server answered with, and returns it as a message for the caller. */
  String refusal(String subject, String error) {
    String message = name + " refused " + subject + ": " + error;
    if (!noteWriteError(error)) {
      store.logError(message);
    }
    return message;
  }

  String unavailable(String why) {
    return name + " is unavailable: " + why;
  }

  String graceMessage() {
    return name + " has just restarted or taken over, and grants no lock yet";
  }

  /** The server is no master any more, so its troubles are not the store's. */
  void retire() {
    retired = true;
    Stream.of(name, writesPart, shardPart).forEach(store::forget);
  }

  private boolean noteWriteError(String error) {
    boolean refused = RedisErrors.refusesWrites(error);
    if (refused && !retired) {
      refusesWrites = true;
      store.markDown(writesPart, name + " grants no locks: " + error);
    }
    return refused;
  }
}
