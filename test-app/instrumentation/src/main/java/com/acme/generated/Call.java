package com.acme.generated;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** The one argument of every method in a generated program. */
public final class Call {
  public final String key;
  final int method;

  /** Whether the method's rule was in force on both nodes when the call began. */
  final boolean mustBeLocked;

  /** Whether it is made inside a call of the same method with the same key. */
  final boolean isReentrant;

  Call(int method, String key, boolean mustBeLocked, boolean isReentrant) {
    this.method = method;
    this.key = key;
    this.mustBeLocked = mustBeLocked;
    this.isReentrant = isReentrant;
  }

  // The bodies of the generated methods, one for each type of result.

  public void nothing() {
    begin();
    end();
  }

  public String text() {
    nothing();
    return key;
  }

  public long number() {
    nothing();
    return method;
  }

  public CompletableFuture<String> stage() {
    begin();
    return CompletableFuture.supplyAsync(this::end, Traffic.WORKERS);
  }

  public Future<String> task() {
    begin();
    return Traffic.WORKERS.submit(this::end);
  }

  private void begin() {
    OverlapCounter.enter(this);
    Traffic.maybeNest(this);
  }

  private String end() {
    LockSupport.parkNanos(300_000);
    OverlapCounter.leave(this);
    if (Traffic.oneIn(10)) {
      throw new PlannedFailure();
    }
    return key;
  }

  static final class PlannedFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }
}
