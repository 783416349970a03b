package dev.lockweave.invocation;

import dev.lockweave.lock.InterceptionPoint;
import org.jspecify.annotations.Nullable;

/** A call as it reaches its site. */
final class Invocation {
  /** Where the call is: at the body, or still at Spring's transaction interceptor. */
  enum Way {
    BODY,
    /** At the interceptor, which will join any open transaction. */
    JOINING,
    /** At the interceptor, which will suspend any open transaction. */
    APART
  }

  final LockedMethod site;
  final @Nullable Object self;
  final @Nullable Object[] args;
  final InterceptionPoint passage;

  /** What comes next, for a call that is put off. */
  final MethodBody body;

  private final Way way;

  Invocation(
      LockedMethod site,
      @Nullable Object self,
      @Nullable Object[] args,
      InterceptionPoint passage,
      MethodBody body,
      Way way) {
    this.site = site;
    this.self = self;
    this.args = args;
    this.passage = passage;
    this.body = body;
    this.way = way;
  }

  boolean isIntercepted() {
    return way != Way.BODY;
  }

  /** Whether the call is part of the transactions that are open now. */
  boolean joins() {
    return way != Way.APART;
  }
}
