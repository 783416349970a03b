package dev.lockweave.store.redis;

import java.util.HashMap;
import java.util.Map;

/** Remembers which process answered at each address, to notice when another has taken its place. */
final class Restarts {
  private final Map<String, String> runIds = new HashMap<>();

  /** The process that was last connected to. */
  volatile Run latest = Run.UNKNOWN;

  /** Notes the server at an address, and says whether it replaces one that was seen there. */
  boolean isRestarted(String address, Info info, long serverMillis) {
    // The start is known to a second. This is the latest that it can have been.
    long ageMillis = Math.max(0, serverMillis - info.startMillis(serverMillis) - 1000);
    latest = new Run(address, info.runId(), ageMillis);
    String before = runIds.put(address, info.runId());
    return before != null && !before.equals(info.runId());
  }
}
