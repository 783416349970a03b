package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a thread's connections work for a distributed transaction. Such a connection ends its
 * work through an {@code XAResource}, and may never see a commit of its own.
 */
final class XaBranches {
  private static final ThreadLocal<@Nullable Boolean> ACTIVE = new ThreadLocal<>();

  private XaBranches() {}

  static boolean isActive() {
    return ACTIVE.get() != null;
  }

  static @Nullable InterceptedCall started() {
    ACTIVE.set(true);
    return null;
  }

  /** A resource does not say which connection is its own, so all of the thread's branches end. */
  static @Nullable InterceptedCall completing() {
    ACTIVE.set(null);
    for (LocalTransaction open : ThreadState.current().transactions) {
      if (open instanceof JdbcConnection && ((JdbcConnection) open).isXaBranch()) {
        open.end(true);
      }
    }
    return null;
  }
}
