package dev.lockweave.bench;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What one round measured. Times are in nanoseconds. */
record RoundResult(
    long calls,
    long elapsed,
    long jvmCpu,
    long storeCpu,
    long compiling,
    long worstWait,
    long overlaps) {
  static RoundResult ofStore(long cpu) {
    return new RoundResult(0, 0, 0, cpu, 0, 0, 0);
  }

  /** Adds another process's part of the same round. */
  RoundResult plus(RoundResult other) {
    return new RoundResult(
        calls + other.calls,
        Math.max(elapsed, other.elapsed),
        jvmCpu + other.jvmCpu,
        storeCpu + other.storeCpu,
        compiling + other.compiling,
        Math.max(worstWait, other.worstWait),
        overlaps + other.overlaps);
  }

  /** Whether the JIT compiler had nearly finished. */
  boolean isWarm() {
    return compiling < elapsed / 20;
  }

  /** A dagger if the JIT compiler was still busy in most of these rounds. */
  static String coldMark(List<RoundResult> rounds) {
    return MedianRange.of(rounds, round -> round.isWarm() ? 1 : 0).median() < 0.5 ? " †" : "";
  }

  /** The time from one call to the next. */
  double micros() {
    return elapsed / 1e3 / calls;
  }

  double rate() {
    return calls * 1e9 / elapsed;
  }

  double jvmMicros() {
    return jvmCpu / 1e3 / calls;
  }

  double storeMicros() {
    return storeCpu / 1e3 / calls;
  }

  double worstWaitMillis() {
    return worstWait / 1e6;
  }

  String encode() {
    return LongStream.of(calls, elapsed, jvmCpu, storeCpu, compiling, worstWait, overlaps)
        .mapToObj(Long::toString)
        .collect(Collectors.joining(" "));
  }

  static RoundResult decode(String text) {
    long[] n = Stream.of(text.split(" ")).mapToLong(Long::parseLong).toArray();
    return new RoundResult(n[0], n[1], n[2], n[3], n[4], n[5], n[6]);
  }
}
