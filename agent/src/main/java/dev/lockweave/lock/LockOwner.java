package dev.lockweave.lock;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One flow of control, and the locks that calls nested in it re-enter. It is usually a thread, and
 * otherwise a transaction or a subscription.
 */
public final class LockOwner {
  /** JDK types that are empty between calls, so that no thread pins the agent after a detach. */
  private static final ThreadLocal<List<Map<String, Grant>>> OF_THREAD =
      ThreadLocal.withInitial(LockOwner::nothing);

  final Thread thread;
  final Map<String, Grant> grants;

  /** Its own grants, then those of the flows around it. */
  private final List<Map<String, Grant>> visible;

  private LockOwner(List<Map<String, Grant>> visible) {
    this.thread = Thread.currentThread();
    this.grants = visible.get(0);
    this.visible = visible;
  }

  public static LockOwner current() {
    return new LockOwner(OF_THREAD.get());
  }

  /** A flow of its own, that re-enters nothing. */
  public static LockOwner detached() {
    return new LockOwner(nothing());
  }

  /** A flow that goes its own way from here, and re-enters what this one has now but not later. */
  public LockOwner fork() {
    List<Map<String, Grant>> snapshot = new ArrayList<>(nothing());
    for (Map<String, Grant> map : visible) {
      if (!map.isEmpty()) {
        snapshot.add(new HashMap<>(map));
      }
    }
    return new LockOwner(snapshot);
  }

  /** This flow, re-entering what {@code outer} has as well. */
  public LockOwner within(LockOwner outer) {
    List<Map<String, Grant>> both = new ArrayList<>(visible);
    both.addAll(outer.visible);
    return new LockOwner(both);
  }

  /** Lets this thread's calls re-enter what this flow has, until the returned task is run. */
  public Runnable lendToThread() {
    LockOwner own = current();
    OF_THREAD.set(own.within(this).visible);
    return () -> OF_THREAD.set(own.visible);
  }

  /** Whether a call that encloses this one has the key. */
  public boolean has(String key) {
    return find(key) != null;
  }

  boolean hasAny() {
    return visible.stream().anyMatch(map -> !map.isEmpty());
  }

  @Nullable Grant find(String key) {
    for (int i = 0; i < visible.size(); i++) {
      Grant grant = visible.get(i).get(key);
      if (grant != null) {
        return grant;
      }
    }
    return null;
  }

  private static List<Map<String, Grant>> nothing() {
    return Collections.singletonList(new ConcurrentHashMap<>());
  }
}
