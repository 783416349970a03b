package dev.lockweave.store;

import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.take;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The threads that a store starts. */
public final class Threads {
  private Threads() {}

  /** The names of the agent's threads that one more store needs, all of which end with it. */
  public static List<String> of(Supplier<LockStore> stores) {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    List<Thread> started;
    try (LockStore store = stores.get()) {
      take(store, exclusive(key()));
      store.admin().nodes(key());
      started =
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> !before.contains(thread))
              .filter(thread -> thread.getName().matches("lockweave-(?!connect).*"))
              .toList();
    }
    eventually().untilAsserted(() -> assertThat(started).noneMatch(Thread::isAlive));
    return started.stream().map(Thread::getName).toList();
  }
}
