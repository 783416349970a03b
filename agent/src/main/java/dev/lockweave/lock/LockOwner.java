package dev.lockweave.lock;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whoever may re-enter a lock. That is usually a thread, and otherwise a transaction or a
 * subscription.
 */
public final class LockOwner {
  /** It holds only JDK types between calls, so that no thread pins the agent after a detach. */
  private static final ThreadLocal<List<Map<String, Lease>>> OF_THREAD =
      ThreadLocal.withInitial(LockOwner::noLeases);

  private final Thread thread = Thread.currentThread();

  /** By key: first the owner's own leases, then those of each owner that encloses it. */
  private final List<Map<String, Lease>> leases;

  private LockOwner(List<Map<String, Lease>> leases) {
    this.leases = leases;
  }

  public static LockOwner ofCurrentThread() {
    return new LockOwner(OF_THREAD.get());
  }

  /** A new owner that holds nothing. */
  public static LockOwner create() {
    return new LockOwner(noLeases());
  }

  /** A new owner that re-enters what this one holds now, but nothing that it acquires later. */
  public LockOwner fork() {
    List<Map<String, Lease>> snapshot = new ArrayList<>(noLeases());
    for (Map<String, Lease> byKey : leases) {
      if (!byKey.isEmpty()) {
        snapshot.add(new HashMap<>(byKey));
      }
    }
    return new LockOwner(snapshot);
  }

  /** This owner, but re-entering what {@code enclosing} holds as well. */
  public LockOwner within(LockOwner enclosing) {
    List<Map<String, Lease>> both = new ArrayList<>(leases);
    both.addAll(enclosing.leases);
    return new LockOwner(both);
  }

  /** Lets this thread's calls re-enter what this owner holds, until the returned task is run. */
  public Runnable shareWithCurrentThread() {
    LockOwner ofThread = ofCurrentThread();
    OF_THREAD.set(ofThread.within(this).leases);
    return () -> OF_THREAD.set(ofThread.leases);
  }

  public boolean holds(String key) {
    return leaseOf(key) != null;
  }

  Stream<String> heldKeys() {
    return leases.stream().flatMap(byKey -> byKey.keySet().stream()).distinct();
  }

  /** The thread on which this owner asked for its lock. */
  Thread thread() {
    return thread;
  }

  @Nullable Lease leaseOf(String key) {
    for (int i = 0; i < leases.size(); i++) {
      Lease lease = leases.get(i).get(key);
      if (lease != null) {
        return lease;
      }
    }
    return null;
  }

  void register(Lease lease) {
    leases.get(0).put(lease.key(), lease);
  }

  void unregister(Lease lease) {
    leases.get(0).remove(lease.key(), lease);
  }

  @SuppressWarnings("ReferenceEquality") // Each owner has one map of its own.
  boolean isSameAs(@Nullable LockOwner other) {
    return other != null && other.leases.get(0) == leases.get(0);
  }

  private static List<Map<String, Lease>> noLeases() {
    return Collections.singletonList(new ConcurrentHashMap<>());
  }
}
