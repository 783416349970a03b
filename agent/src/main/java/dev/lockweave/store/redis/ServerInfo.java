package dev.lockweave.store.redis;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A server's answer to INFO. It is empty where the server refuses that command. */
final class ServerInfo {
  private static final int OLDEST_MAJOR_VERSION = 4;

  private final Map<String, String> fields = new HashMap<>();

  ServerInfo(String text) {
    for (String line : text.split("\r\n", -1)) {
      int colon = line.indexOf(':');
      if (colon > 0) {
        fields.put(line.substring(0, colon), line.substring(colon + 1));
      }
    }
  }

  String runId() {
    return text("run_id");
  }

  String replicationId() {
    return text("master_replid");
  }

  boolean isMaster() {
    return text("role").equals("master");
  }

  /**
   * Such as {@code Redis 7.0.15}. Other servers also name a Redis that they are compatible with.
   */
  String version() {
    for (String product : Arrays.asList("Valkey", "Dragonfly", "Kvrocks", "Redis")) {
      String version = text(product.toLowerCase(Locale.ROOT) + "_version");
      if (!version.isEmpty()) {
        return product + ' ' + version;
      }
    }
    return "an unknown version";
  }

  /** Why the server cannot keep locks, if it cannot. */
  Optional<String> whyUnusable() {
    String major = text("redis_version").replaceFirst("\\..*", "");
    if (major.matches("\\d") && Integer.parseInt(major) < OLDEST_MAJOR_VERSION) {
      return Optional.of(version() + " is too old. The agent needs Redis 4 or later");
    }
    return text("role").equals("slave") ? Optional.of("it is a replica") : Optional.empty();
  }

  /** Each as {@code host:port}. */
  List<String> onlineReplicas() {
    return fields.values().stream()
        .filter(value -> value.contains(",state=online"))
        .map(value -> value.replaceFirst("(?:.*,)?ip=(.*?),port=(\\d+),.*", "$1:$2"))
        .collect(Collectors.toList());
  }

  /** The policy by which the server may evict a lock, if it has one. */
  Optional<String> evictionPolicy() {
    return Optional.of(text("maxmemory_policy")).filter(policy -> !policy.matches("|noeviction"));
  }

  /** Redis counts whole seconds, so this is the least that the uptime can be. */
  long uptimeMillis() {
    String seconds = text("uptime_in_seconds");
    return seconds.matches("\\d{1,12}") ? Math.max(0, Long.parseLong(seconds) - 1) * 1000 : 0;
  }

  private String text(String name) {
    return fields.getOrDefault(name, "");
  }
}
