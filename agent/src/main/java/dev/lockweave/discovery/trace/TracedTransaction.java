package dev.lockweave.discovery.trace;

import org.jspecify.annotations.Nullable;

/** The statements of one connection, with auto-commit off, up to a commit or a rollback. */
public final class TracedTransaction {
  private static final int OPEN = Integer.MAX_VALUE;

  /** Null if the application did not set one while it was watched. */
  public final @Nullable Integer isolation;

  private int endPosition = OPEN;

  TracedTransaction(@Nullable Integer isolation) {
    this.isolation = isolation;
  }

  void endAt(int position) {
    endPosition = position;
  }

  public boolean isOpenAt(ExecutedSql statement) {
    return statement.position < endPosition;
  }
}
