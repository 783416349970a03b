package dev.lockweave.instrument;

import dev.lockweave.host.Log;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Says each thing once, however many class loaders, sweeps and reloads come across it. */
final class LogOnce {
  private final Set<String> said = ConcurrentHashMap.newKeySet();

  void warn(String message) {
    if (said.add(message)) {
      Log.warn(message);
    }
  }

  void error(String message) {
    if (said.add(message)) {
      Log.error(message);
    }
  }
}
