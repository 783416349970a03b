package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import org.jspecify.annotations.Nullable;

/**
 * A MyBatis session answers a repeated query from its cache. Its writes and batches reach JDBC
 * inside the locked body, so its transactions are followed there.
 */
final class MyBatisSession {
  private MyBatisSession() {}

  /** Empties the cache before the first query under each lock. No change is ever kept in it. */
  static @Nullable InterceptedCall query(Object executor) {
    LockedBody reader = ThreadState.current().bodyNeedingFreshData();
    if (reader != null && !FreshnessMarks.isCurrent(executor, reader)) {
      FreshnessMarks.markCurrent(executor, reader);
      DynamicCalls.call(executor, "clearLocalCache");
    }
    return null;
  }
}
