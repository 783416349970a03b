package dev.lockweave.discovery.trace;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Limits the time spent on recording. Each entry point has a budget of its own, so a busy one is
 * sampled while every call of a rare one is recorded. A unit stands for about one recorded value.
 */
final class RecordingBudget {
  private static final int UNITS_PER_SECOND = 10_000;
  private static final int MAX_UNITS = 200_000;

  private final AtomicInteger units = new AtomicInteger(MAX_UNITS);

  boolean isLeft() {
    return units.get() > 0;
  }

  /** Whether little has been spent lately. */
  boolean isOfRareMethod() {
    return units.get() > MAX_UNITS - UNITS_PER_SECOND / 2;
  }

  void spend(int spent) {
    units.addAndGet(-spent);
  }

  void addOneSecond() {
    units.updateAndGet(left -> Math.min(MAX_UNITS, left + UNITS_PER_SECOND));
  }
}
