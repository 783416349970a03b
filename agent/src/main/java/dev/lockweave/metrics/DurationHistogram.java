package dev.lockweave.metrics;

import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/** Counts durations in fixed buckets. Recording one costs two increments. */
public final class DurationHistogram {
  private static final long[] BOUNDS =
      LongStream.of(
              500,
              1_000,
              2_500,
              5_000,
              10_000,
              25_000,
              50_000,
              100_000,
              250_000,
              500_000,
              1_000_000,
              2_500_000,
              5_000_000,
              10_000_000,
              30_000_000,
              60_000_000,
              300_000_000)
          .map(micros -> micros * 1000)
          .toArray();

  private final LongAdder[] counts = new LongAdder[BOUNDS.length + 1];

  /** A sum of nanoseconds would overflow in a few months with a thousand busy threads. */
  private final LongAdder totalMicros = new LongAdder();

  public DurationHistogram() {
    Arrays.setAll(counts, bucket -> new LongAdder());
  }

  /** The longest duration of each bucket but the last, which has no limit, in seconds. */
  public static double[] bounds() {
    return Arrays.stream(BOUNDS).mapToDouble(nanos -> nanos / 1e9).toArray();
  }

  public void record(long nanos) {
    int bucket = 0;
    while (bucket < BOUNDS.length && nanos > BOUNDS[bucket]) {
      bucket++;
    }
    counts[bucket].increment();
    totalMicros.add((nanos + 500) / 1000);
  }

  /** How many durations fell into each bucket; not cumulative. */
  public long[] counts() {
    return Arrays.stream(counts).mapToLong(LongAdder::sum).toArray();
  }

  public double totalSeconds() {
    return totalMicros.sum() / 1e6;
  }
}
