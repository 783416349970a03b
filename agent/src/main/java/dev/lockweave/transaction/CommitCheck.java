package dev.lockweave.transaction;

import java.util.concurrent.CompletableFuture;

/**
 * Decides whether a transaction may commit. It has two steps so that reactive code need not block.
 */
public interface CommitCheck {
  /** Asks the store whether the locks are still held. Never blocks, and completes normally. */
  CompletableFuture<?> confirmLocks();

  /** Throws if the transaction must not commit. */
  void throwIfCommitRefused();

  /**
   * The driver has given up on a commit that the database may still complete, so the next holder
   * must not read yet. It allocates nothing.
   */
  void commitUnanswered();

  /** Blocks until the store has answered. */
  void await(CompletableFuture<?> reply);
}
