package dev.lockweave.lock;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whoever may re-enter a lock. That is usually a thread, and otherwise a transaction, a
 * subscription or a coroutine.
 */
public final class LockOwner {
  /** It holds only JDK types between calls, so that no thread pins the agent after a detach. */
  private static final ThreadLocal<List<Map<String, Lease>>> OF_THREAD =
      ThreadLocal.withInitial(LockOwner::noLeases);

  /** The leases of the calls that a fork-join thread has interrupted to run another task. */
  private static final ThreadLocal<List<Map<String, Lease>>> HIDDEN =
      ThreadLocal.withInitial(Collections::emptyList);

  private final Thread thread = Thread.currentThread();

  /** By key: first the owner's own leases, then those of each owner that encloses it. */
  private final List<Map<String, Lease>> leases;

  /** Describes the owner if it is a transaction. */
  private @Nullable Supplier<String> transaction;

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

  /** A new owner that holds nothing, and that can say which transaction it is. */
  public static LockOwner ofTransaction(Supplier<String> origin) {
    LockOwner owner = create();
    owner.transaction = origin;
    return owner;
  }

  /** Empty unless this owner is a transaction. */
  String transactionOrigin() {
    return transaction == null ? "" : transaction.get();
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
    List<Map<String, Lease>> before = OF_THREAD.get();
    // This owner takes the place of any other that is shared with the thread, such as another
    // coroutine.
    OF_THREAD.set(new LockOwner(before.subList(0, 1)).within(this).leases);
    return () -> OF_THREAD.set(before);
  }

  /**
   * Keeps this thread's calls from re-entering what it holds now, until the returned task is run.
   */
  public static Runnable hideLocksOfCurrentThread() {
    List<Map<String, Lease>> visible = OF_THREAD.get();
    List<Map<String, Lease>> hidden = HIDDEN.get();
    List<Map<String, Lease>> all = new ArrayList<>(visible);
    all.addAll(hidden);
    Runnable restore =
        () -> {
          OF_THREAD.set(visible);
          HIDDEN.set(hidden);
        };
    OF_THREAD.set(noLeases());
    HIDDEN.set(all);
    return restore;
  }

  static boolean isHiddenOnCurrentThread(String key) {
    return HIDDEN.get().stream().anyMatch(byKey -> byKey.containsKey(key));
  }

  public boolean holds(String key) {
    return leaseOf(key) != null;
  }

  public boolean holdsAny() {
    for (int i = 0; i < leases.size(); i++) {
      if (!leases.get(i).isEmpty()) {
        return true;
      }
    }
    return false;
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
