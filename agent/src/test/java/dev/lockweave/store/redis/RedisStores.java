package dev.lockweave.store.redis;

import dev.lockweave.rules.RulesFile;
import dev.lockweave.store.StoreSettings;
import java.util.concurrent.TimeUnit;

/** Opens stores as a rules file would. */
final class RedisStores {
  /** A time-out that a slow machine does not reach. */
  static final String PATIENT = "timeout: 30s";

  private RedisStores() {}

  static RedisStore patient(String url) {
    return open("url: " + url, PATIENT);
  }

  /** A store that has warmed up, from the lines under {@code store}. */
  static RedisStore open(String... lines) {
    var store = new RedisStore(settings(lines));
    store.warmedUp().orTimeout(60, TimeUnit.SECONDS).join();
    return store;
  }

  static StoreSettings settings(String... lines) {
    return RulesFile.parse("store:\n" + String.join("\n", lines).indent(2)).store;
  }
}
