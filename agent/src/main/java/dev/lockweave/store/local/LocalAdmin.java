package dev.lockweave.store.local;

import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoredLock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The operator's view of a {@link LocalStore}. */
final class LocalAdmin implements StoreAdmin {
  private final Slots slots;
  private final Runnable doubt;
  private final Map<String, Map<String, Status>> fleets = new HashMap<>();

  LocalAdmin(Slots slots, Runnable doubt) {
    this.slots = slots;
    this.doubt = doubt;
  }

  @Override
  public List<StoredLock> locks(Collection<String> keyPrefixes) {
    return slots.keys().stream()
        .filter(key -> keyPrefixes.stream().anyMatch(key::startsWith))
        .flatMap(key -> slots.with(key, Slot::holders).stream())
        .collect(Collectors.toList());
  }

  @Override
  public boolean evict(StoredLock lock) {
    boolean evicted = slots.with(lock.key, slot -> slot.evict(lock.holder));
    if (evicted) {
      doubt.run();
      slots.wake(lock.key);
    }
    return evicted;
  }

  @Override
  public synchronized void announce(String fleet, String node, String status, Duration ttl) {
    live(fleet).put(node, new Status(status, System.nanoTime() + ttl.toNanos()));
  }

  @Override
  public synchronized Map<String, String> nodes(String fleet) {
    Map<String, String> nodes = new TreeMap<>();
    live(fleet).forEach((node, status) -> nodes.put(node, status.text));
    return nodes;
  }

  private Map<String, Status> live(String fleet) {
    Map<String, Status> nodes = fleets.computeIfAbsent(fleet, name -> new HashMap<>());
    nodes.values().removeIf(status -> status.end - System.nanoTime() <= 0);
    return nodes;
  }

  private static final class Status {
    final String text;
    final long end;

    Status(String text, long end) {
      this.text = text;
      this.end = end;
    }
  }
}
