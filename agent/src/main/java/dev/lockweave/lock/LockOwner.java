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
  private static final ThreadLocal<List<Map<String, AcquiredKey>>> OF_THREAD =
      ThreadLocal.withInitial(LockOwner::noKeys);

  /** The keys of the calls that a fork-join thread has interrupted to run another task. */
  private static final ThreadLocal<List<Map<String, AcquiredKey>>> HIDDEN =
      ThreadLocal.withInitial(Collections::emptyList);

  private final Thread thread = Thread.currentThread();

  /** First the owner's own keys, then those of each owner that encloses it. */
  private final List<Map<String, AcquiredKey>> held;

  /** Describes the owner if it is a transaction. */
  private @Nullable Supplier<String> transaction;

  private LockOwner(List<Map<String, AcquiredKey>> held) {
    this.held = held;
  }

  public static LockOwner ofCurrentThread() {
    return new LockOwner(OF_THREAD.get());
  }

  /** A new owner that holds nothing. */
  public static LockOwner create() {
    return new LockOwner(noKeys());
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
    List<Map<String, AcquiredKey>> snapshot = new ArrayList<>(noKeys());
    for (Map<String, AcquiredKey> byKey : held) {
      if (!byKey.isEmpty()) {
        snapshot.add(new HashMap<>(byKey));
      }
    }
    return new LockOwner(snapshot);
  }

  /** This owner, but re-entering what {@code enclosing} holds as well. */
  public LockOwner within(LockOwner enclosing) {
    List<Map<String, AcquiredKey>> both = new ArrayList<>(held);
    both.addAll(enclosing.held);
    return new LockOwner(both);
  }

  /** Lets this thread's calls re-enter what this owner holds, until the returned task is run. */
  public Runnable shareWithCurrentThread() {
    List<Map<String, AcquiredKey>> before = OF_THREAD.get();
    // This owner takes the place of any other that is shared with the thread, such as another
    // coroutine.
    OF_THREAD.set(new LockOwner(before.subList(0, 1)).within(this).held);
    return () -> OF_THREAD.set(before);
  }

  /**
   * Keeps this thread's calls from re-entering what it holds now, until the returned task is run.
   */
  public static Runnable hideLocksOfCurrentThread() {
    List<Map<String, AcquiredKey>> visible = OF_THREAD.get();
    List<Map<String, AcquiredKey>> hidden = HIDDEN.get();
    List<Map<String, AcquiredKey>> all = new ArrayList<>(visible);
    all.addAll(hidden);
    Runnable restore =
        () -> {
          OF_THREAD.set(visible);
          HIDDEN.set(hidden);
        };
    OF_THREAD.set(noKeys());
    HIDDEN.set(all);
    return restore;
  }

  static boolean isHiddenOnCurrentThread(String key) {
    List<Map<String, AcquiredKey>> hidden = HIDDEN.get();
    return !hidden.isEmpty() && hidden.stream().anyMatch(byKey -> byKey.containsKey(key));
  }

  public boolean holds(String key) {
    return find(key) != null;
  }

  public boolean holdsAny() {
    for (int i = 0; i < held.size(); i++) {
      if (!held.get(i).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  Stream<String> heldKeys() {
    return held.stream().flatMap(byKey -> byKey.keySet().stream()).distinct();
  }

  /** The thread on which this owner asked for its lock. */
  Thread thread() {
    return thread;
  }

  @Nullable AcquiredKey find(String key) {
    for (int i = 0; i < held.size(); i++) {
      AcquiredKey acquired = held.get(i).get(key);
      if (acquired != null) {
        return acquired;
      }
    }
    return null;
  }

  void register(AcquiredKey acquired) {
    held.get(0).put(acquired.key(), acquired);
  }

  void unregister(AcquiredKey acquired) {
    held.get(0).remove(acquired.key(), acquired);
  }

  @SuppressWarnings("ReferenceEquality") // Each owner has one map of its own.
  boolean isSameAs(@Nullable LockOwner other) {
    return other != null && other.held.get(0) == held.get(0);
  }

  private static List<Map<String, AcquiredKey>> noKeys() {
    return Collections.singletonList(new ConcurrentHashMap<>());
  }
}
