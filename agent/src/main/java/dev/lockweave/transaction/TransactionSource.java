package dev.lockweave.transaction;

import org.jspecify.annotations.Nullable;

/** A transaction manager that can be asked for the current thread's transaction. */
interface TransactionSource {
  @Nullable Transaction current();
}
