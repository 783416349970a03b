package dev.lockweave.transaction;

import java.util.concurrent.CompletableFuture;

/** Is asked before a transaction commits, and told when it has ended. */
public interface TransactionListener extends CommitCheck {
  /** Whether a commit would be refused if its locks were lost. */
  boolean guardsCommit();

  /** Never blocks, and completes normally. */
  CompletableFuture<?> ended(boolean committed);
}
