package dev.lockweave.discovery.trace;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The isolation levels that one thread has last set, on the pool's connection and the driver's. */
@SuppressWarnings("ReferenceEquality")
final class IsolationLevels {
  private static final int MAX_CONNECTIONS = 4;

  private final Deque<IsolationSetting> newestFirst = new ArrayDeque<>(2);

  void set(Object connection, int level) {
    newestFirst.removeIf(setting -> setting.get() == connection || setting.get() == null);
    newestFirst.addFirst(new IsolationSetting(connection, level));
    if (newestFirst.size() > MAX_CONNECTIONS) {
      newestFirst.removeLast();
    }
  }

  /** Null if the thread has set none on this connection. */
  @Nullable Integer of(Object connection) {
    for (IsolationSetting setting : newestFirst) {
      if (setting.get() == connection) {
        return setting.level;
      }
    }
    return null;
  }

  private static final class IsolationSetting extends WeakReference<Object> {
    final int level;

    IsolationSetting(Object connection, int level) {
      super(connection);
      this.level = level;
    }
  }
}
