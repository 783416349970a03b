package dev.lockweave.transaction;

import java.util.List;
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

  /** As {@link #confirmLocks}, for all of these at once. */
  static CompletableFuture<?> confirmAll(List<? extends CommitCheck> checks) {
    return CompletableFuture.allOf(
        checks.stream().map(CommitCheck::confirmLocks).toArray(CompletableFuture<?>[]::new));
  }

  /** Takes both steps for all of these, and blocks in between. */
  static void checkAll(List<? extends CommitCheck> checks) {
    if (!checks.isEmpty()) {
      checks.get(0).await(confirmAll(checks));
      checks.forEach(CommitCheck::throwIfCommitRefused);
    }
  }
}
