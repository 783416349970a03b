package dev.lockweave.instrument;

import dev.lockweave.host.Log;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Logs each message once, however many class loaders, scans and reloads give rise to it. */
final class LogOnce {
  private final Set<String> logged = ConcurrentHashMap.newKeySet();

  void warn(String message) {
    if (logged.add(message)) {
      Log.warn(message);
    }
  }

  void error(String message) {
    if (logged.add(message)) {
      Log.error(message);
    }
  }
}
