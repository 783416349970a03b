package dev.lockweave.store.redis;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A server's answer to INFO. It is empty where the user may not ask. */
final class Info {
  private final Map<String, String> fields = new HashMap<>();

  Info(Object reply) {
    if (reply instanceof String) {
      for (String line : ((String) reply).split("\r\n", -1)) {
        int colon = line.indexOf(':');
        if (colon > 0) {
          fields.put(line.substring(0, colon), line.substring(colon + 1));
        }
      }
    }
  }

  boolean isEmpty() {
    return fields.isEmpty();
  }

  String runId() {
    return text("run_id");
  }

  boolean isMaster() {
    return text("role").equals("master");
  }

  boolean isReplica() {
    return text("role").equals("slave");
  }

  boolean isCluster() {
    return number("cluster_enabled", 0) == 1;
  }

  /** Each as {@code host:port}. */
  List<String> onlineReplicas() {
    return fields.values().stream()
        .filter(value -> value.contains(",state=online"))
        .map(value -> value.replaceFirst("ip=(.*?),port=(\\d+),.*", "$1:$2"))
        .collect(Collectors.toList());
  }

  /** The policy by which the server may evict a lock, if it has one. */
  Optional<String> eviction() {
    String policy = text("maxmemory_policy");
    boolean safe = policy.isEmpty() || policy.equals("noeviction");
    return safe ? Optional.empty() : Optional.of(policy);
  }

  boolean startedEmpty() {
    return number("aof_enabled", 0) == 0 && number("rdb_last_load_keys_loaded", 0) == 0;
  }

  /** The whole second, by its own clock, in which the server started: the same for every node. */
  long startMillis(long nowMillis) {
    long nowSeconds = number("server_time_usec", nowMillis * 1000) / 1_000_000;
    return (nowSeconds - number("uptime_in_seconds", 0)) * 1000;
  }

  private String text(String name) {
    return fields.getOrDefault(name, "");
  }

  private long number(String name, long absent) {
    return text(name).matches("\\d{1,18}") ? Long.parseLong(text(name)) : absent;
  }
}
