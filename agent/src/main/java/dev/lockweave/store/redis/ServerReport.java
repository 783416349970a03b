package dev.lockweave.store.redis;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Says what was found out about a master, for the log and for {@code check --connect}. */
final class ServerReport {
  private ServerReport() {}

  static List<String> describe(RedisMaster master) {
    List<RedisServerState> servers = master.servers();
    List<String> lines = new ArrayList<>();
    String outage = master.health.outage();
    if (outage != null || servers.isEmpty()) {
      lines.add(Objects.toString(outage, master.health.unavailable("it is being probed")));
      return lines;
    }
    ServerInfo info = servers.get(0).info;
    lines.add(master.name + " runs " + info.version() + ", " + topology(master) + '.');
    int replicas = info.onlineReplicas().size();
    int needed = master.replicas.needed();
    if (needed > 0) {
      lines.add(
          master.name
              + " has "
              + replicas
              + " connected replica(s). A lock counts once "
              + needed
              + " of them have it.");
    }
    if (!info.runId().isEmpty() && servers.get(0).graceIsShared) {
      lines.add(
          "After a restart or a failover of "
              + master.name
              + ", holders put their locks back before any is granted.");
    }
    if (servers.get(0).mustDeclareKeys) {
      lines.add(
          master.name
              + " refuses undeclared keys, so a dead reader keeps writers waiting for up to one more lease.");
    }
    warnings(master).forEach(warning -> lines.add(warning + '.'));
    return lines;
  }

  /** What is missing, and what that means for safety. */
  static List<String> warnings(RedisMaster master) {
    ServerInfo info = master.servers().get(0).info;
    List<String> warnings = new ArrayList<>();
    if (info.runId().isEmpty()) {
      warnings.add(
          master.name
              + " refuses INFO, so a failover or a restart from a snapshot goes unnoticed and can"
              + " give a lock a second holder, and replicas: auto means 0");
    }
    if (RedisErrors.isDenied(master.servers().get(0).writeError)) {
      warnings.add(
          master.name
              + " denies this user the agent's own keys, so calls are slower and no lock is put"
              + " back after a restart or a failover. Allow ~lockweave* and ~{*lockweave*");
    }
    if (master.replicas.isWaitRefused()) {
      warnings.add(
          master.name
              + " refuses WAIT, so no replica confirms a lock. After a failover, a holder that"
              + " cannot reach the new master within 4 s loses its lock, and is told");
    }
    info.evictionPolicy()
        .map(policy -> " has maxmemory-policy " + policy + ", which can evict a held lock")
        .ifPresent(problem -> warnings.add(master.name + problem + ". Set it to noeviction"));
    return warnings;
  }

  private static String topology(RedisMaster master) {
    if (master.session.cluster) {
      return "as a master of a cluster";
    }
    if (!master.prober.canMergeKeys()) {
      return "behind a proxy or a service that may shard keys, so each key gets its own script call";
    }
    return master.session.sentinel ? "as the master that the Sentinels name" : "as a single master";
  }
}
