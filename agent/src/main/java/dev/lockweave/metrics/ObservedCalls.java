package dev.lockweave.metrics;

import java.util.concurrent.atomic.LongAdder;

/** What observe mode has found for one method under one lock name. */
public final class ObservedCalls {
  public final String method;

  /** The calls that had a key, whether or not the store then answered. */
  public final LongAdder calls = new LongAdder();

  /** The calls that an enforced rule would have held back. */
  public final LongAdder overlaps = new LongAdder();

  /** The calls for which the store was not asked or gave no answer, so an overlap may be missed. */
  public final LongAdder unchecked = new LongAdder();

  /** The calls that an enforced rule would have failed, such as those without a key. */
  public final LongAdder wouldFail = new LongAdder();

  ObservedCalls(String method) {
    this.method = method;
  }
}
