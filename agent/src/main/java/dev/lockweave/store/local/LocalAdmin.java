package dev.lockweave.store.local;

import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoredLock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The operator's view of a {@link LocalStore}. */
final class LocalAdmin implements StoreAdmin {
  private final KeyStates states;
  private final Runnable renewAll;
  private final Map<String, Map<String, AnnouncedStatus>> fleets = new HashMap<>();

  LocalAdmin(KeyStates states, Runnable renewAll) {
    this.states = states;
    this.renewAll = renewAll;
  }

  @Override
  public List<StoredLock> locks(Collection<String> keyPrefixes, Predicate<String> keyFilter) {
    return states.keys().stream()
        .filter(key -> keyPrefixes.stream().anyMatch(key::startsWith) && keyFilter.test(key))
        .flatMap(key -> states.with(key, KeyState::holders).stream())
        .collect(Collectors.toList());
  }

  @Override
  public boolean evict(StoredLock lock) {
    boolean evicted = states.with(lock.key, state -> state.evict(lock.holder));
    if (evicted) {
      renewAll.run();
      states.wake(lock.key);
    }
    return evicted;
  }

  @Override
  public synchronized void announce(String fleet, String node, String status, Duration ttl) {
    live(fleet).put(node, new AnnouncedStatus(status, System.nanoTime() + ttl.toNanos()));
  }

  @Override
  public synchronized Map<String, String> nodes(String fleet) {
    Map<String, String> nodes = new TreeMap<>();
    live(fleet).forEach((node, status) -> nodes.put(node, status.text));
    return nodes;
  }

  private Map<String, AnnouncedStatus> live(String fleet) {
    Map<String, AnnouncedStatus> nodes = fleets.computeIfAbsent(fleet, name -> new HashMap<>());
    nodes.values().removeIf(status -> status.end - System.nanoTime() <= 0);
    return nodes;
  }

  private static final class AnnouncedStatus {
    final String text;
    final long end;

    AnnouncedStatus(String text, long end) {
      this.text = text;
      this.end = end;
    }
  }
}
