package dev.lockweave.transaction;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Attaches values to the application's objects, without keeping those alive or calling their {@code
 * equals}. It is thread-safe. A value must not refer strongly to its key.
 */
final class WeakIdentityMap<V> {
  private final Map<Object, V> entries = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

  @Nullable V get(Object key) {
    return entries.get(new LookupKey(key));
  }

  void put(Object key, V value) {
    for (Reference<?> dead = collected.poll(); dead != null; dead = collected.poll()) {
      entries.remove(dead);
    }
    entries.put(new StoredKey(key, collected), value);
  }

  void remove(Object key) {
    entries.remove(new LookupKey(key));
  }

  @SuppressWarnings("ReferenceEquality")
  private static final class StoredKey extends WeakReference<Object> {
    private final int hash;

    StoredKey(Object key, ReferenceQueue<Object> queue) {
      super(key, queue);
      hash = System.identityHashCode(key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object key = get();
      return other == this
          || (key != null && other instanceof StoredKey && ((StoredKey) other).get() == key);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  /**
   * Cheaper to create than a weak reference. The map calls {@code equals} on the key it is given.
   */
  @SuppressWarnings("ReferenceEquality")
  private static final class LookupKey {
    private final Object key;

    LookupKey(Object key) {
      this.key = key;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other == this || (other instanceof StoredKey && ((StoredKey) other).get() == key);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(key);
    }
  }
}
