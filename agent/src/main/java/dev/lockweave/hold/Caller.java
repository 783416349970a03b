package dev.lockweave.hold;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One flow of control, usually a thread, and the locks that calls nested in it re-enter. */
public final class Caller {
  private static final ThreadLocal<Map<String, Grant>> OF_THREAD =
      ThreadLocal.withInitial(ConcurrentHashMap::new);

  final Thread thread;

  /** A JDK type that is empty between calls, so that no thread pins the agent after a detach. */
  final Map<String, Grant> grants;

  private Caller(Map<String, Grant> grants) {
    this.thread = Thread.currentThread();
    this.grants = grants;
  }

  public static Caller current() {
    return new Caller(OF_THREAD.get());
  }

  /** Whether a call that encloses this one has the key. */
  public boolean has(String key) {
    return grants.containsKey(key);
  }
}
