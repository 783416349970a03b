package dev.lockweave.discovery.trace;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One statement that ran, with the fingerprints of its parameters and of its first results. */
public final class ExecutedSql {
  static final int MAX_RESULTS = 256;

  /** As the application wrote it, so it may hold values. */
  public final String sql;

  public final MethodCall call;

  /** Null under auto-commit. */
  public final @Nullable TracedTransaction transaction;

  /** Its index in its trace. */
  public final int position;

  private final long[] parameters;
  private long[] results = {};
  private int resultCount;

  /** Whether it selected or changed any row; null if that was not seen. */
  @Nullable Boolean foundRows;

  ExecutedSql(
      String sql,
      long[] parameters,
      MethodCall call,
      @Nullable TracedTransaction transaction,
      int position) {
    this.sql = sql;
    this.parameters = parameters;
    this.call = call;
    this.transaction = transaction;
    this.position = position;
  }

  /** Counted from 0. */
  public long parameter(int index) {
    return index < parameters.length ? parameters[index] : Fingerprint.NONE;
  }

  public boolean foundRows() {
    return foundRows != null && foundRows;
  }

  public boolean foundNothing() {
    return foundRows != null && !foundRows;
  }

  /** Whether the application took this value from the result. */
  public boolean returned(long fingerprint) {
    return Arrays.stream(results).limit(resultCount).anyMatch(value -> value == fingerprint);
  }

  public boolean hasUnrecordedResults() {
    return resultCount == MAX_RESULTS;
  }

  void addResult(long fingerprint) {
    // A pool's result set and the driver's both report each value.
    if (fingerprint == Fingerprint.NONE
        || (resultCount > 0 && results[resultCount - 1] == fingerprint)) {
      return;
    }
    if (resultCount == results.length) {
      results = Arrays.copyOf(results, Math.max(4, resultCount * 2));
    }
    results[resultCount++] = fingerprint;
  }
}
