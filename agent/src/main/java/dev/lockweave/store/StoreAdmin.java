package dev.lockweave.store;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The operator's view of a store. Each method blocks, and may throw {@link StoreException}. */
public interface StoreAdmin {
  /** One entry per holder of every lock whose key starts with one of the prefixes. */
  default List<StoredLock> locks(Collection<String> keyPrefixes) {
    return locks(keyPrefixes, key -> true);
  }

  /** The same for the keys that pass the filter. It is quicker than filtering the whole list. */
  List<StoredLock> locks(Collection<String> keyPrefixes, Predicate<String> keyFilter);

  /** Frees the lock if that holder still has it. The holder learns that an operator did it. */
  boolean evict(StoredLock lock);

  /** Publishes a node's status for {@code ttl}; a zero ttl withdraws it. */
  void announce(String fleet, String node, String status, Duration ttl);

  /** The status of each live node of the fleet, by node id. */
  Map<String, String> nodes(String fleet);

  /** What the store found out about its servers, and what that means for safety. One line each. */
  default List<String> describe() {
    return Collections.emptyList();
  }
}
