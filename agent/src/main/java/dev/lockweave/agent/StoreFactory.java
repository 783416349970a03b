package dev.lockweave.agent;

import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreSettings;
import dev.lockweave.store.jdbc.JdbcStore;
import dev.lockweave.store.local.LocalStore;
import dev.lockweave.store.quorum.QuorumStore;
import dev.lockweave.store.redis.RedisStore;

/** Opens the store that the settings name. */
public final class StoreFactory {
  private StoreFactory() {}

  /** Returns at once; the store connects in the background. */
  public static LockStore open(StoreSettings settings) {
    switch (settings.kind) {
      case LOCAL:
        return new LocalStore();
      case REDIS:
      case REDISSON:
        return new RedisStore(settings);
      case JDBC:
        return new JdbcStore(settings);
      case QUORUM:
        return new QuorumStore(settings);
      default:
        throw new IllegalArgumentException("No store of kind " + settings.kind);
    }
  }
}
