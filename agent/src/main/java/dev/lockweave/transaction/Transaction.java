package dev.lockweave.transaction;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open transaction. Use it at once, on the thread or in the subscription where it was found. */
public interface Transaction {
  /** The listener that was added earlier, if any. A transaction has at most one. */
  @Nullable TransactionListener listener();

  /** Returns false if the transaction takes no listener, because it can only roll back. */
  boolean addListener(TransactionListener listener);

  /** Describes the transaction to an operator. Any thread may call this, at any time. */
  String origin();

  /** The method that began it, where the library can tell. */
  default Optional<String> beginningMethod() {
    return Optional.empty();
  }

  /** False if a call on its thread is part of it only if its body leaves work to commit. */
  default boolean isJoinedAutomatically() {
    return true;
  }
}
