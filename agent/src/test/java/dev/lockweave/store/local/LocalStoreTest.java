package dev.lockweave.store.local;

import static dev.lockweave.store.Claims.claim;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.take;

import dev.lockweave.store.AllTypesContract;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.LockType;
import org.junit.jupiter.api.Test;

class LocalStoreTest extends AllTypesContract {
  private final LocalStore store = new LocalStore();

  @Override
  protected LockStore open() {
    return store;
  }

  @Test
  void keysThatAreReleasedOrExpireTakeNoMemory() {
    try (var fresh = new LocalStore()) {
      for (LockType type : LockType.values()) {
        free(fresh, take(fresh, claim(type, key())));
        fresh.release(take(fresh, claim(type, key(), 50)), true);
        take(fresh, claim(type, key(), 50));
        fresh.watch(claim(type, key()), () -> {}).cancel();
      }

      eventually().until(() -> fresh.keysInMemory() == 0);
    }
  }
}
