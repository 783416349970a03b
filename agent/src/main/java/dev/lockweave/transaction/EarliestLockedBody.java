package dev.lockweave.transaction;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * The earliest body that worked on a session or a connection and whose locks are still held. While
 * there is one, writes are checked for stale reads, and an error names that body's caller. The
 * reference is weak, because a body leads to the application's classes.
 */
final class EarliestLockedBody {
  private @Nullable WeakReference<LockedBody> body;

  /** Returns true if the running body has become the first. */
  boolean offer(LockedBody running) {
    if (get() != null) {
      return false;
    }
    running.keepForCommit();
    body = new WeakReference<>(running);
    return true;
  }

  @Nullable LockedBody get() {
    LockedBody first = body == null ? null : body.get();
    return first != null && first.call.holdsLocks() ? first : null;
  }
}
