package dev.lockweave.transaction;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open transaction. It is used at once, in the thread or subscription where it was found. */
public interface Transaction {
  /** The participant that has joined it, if any. */
  @Nullable TransactionListener participant();

  /** False if the transaction takes no more participants, because it can only roll back. */
  boolean join(TransactionListener participant);

  /** The method that began it, where that can be told. */
  Optional<String> opener();
}
