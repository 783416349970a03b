package dev.lockweave.transaction;

import java.util.concurrent.CompletableFuture;

/** Has a say before a transaction commits, and hears of its end. */
public interface TransactionListener {
  /** Finds out, without blocking, what {@link #veto} needs to know. Completes normally. */
  CompletableFuture<?> prepare();

  /** Throws if the transaction must not commit. */
  void veto();

  /** Never blocks, and completes normally. */
  CompletableFuture<?> ended(boolean committed);

  /** How a transaction that is bound to a thread waits for one of these steps. */
  void await(CompletableFuture<?> step);
}
