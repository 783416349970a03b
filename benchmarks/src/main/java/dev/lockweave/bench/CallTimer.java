package dev.lockweave.bench;

import dev.lockweave.harness.Child;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.function.Function;

/** Times single calls on one thread of another JVM. */
final class CallTimer {
  private CallTimer() {}

  /** One round of the named call in a JVM that runs {@link #serve}, with a pause between calls. */
  static RoundResult round(Child jvm, String call, long pauseNanos, BenchOptions options) {
    jvm.send(options.round().toNanos() + " " + pauseNanos + " " + call);
    return RoundResult.decode(
        jvm.awaitLine(BenchmarkWorker.ANSWER).split(BenchmarkWorker.ANSWER)[1]);
  }

  /** The microseconds that a call took, with a dagger if the JIT compiler was still busy. */
  static String describe(List<RoundResult> rounds) {
    return MedianRange.of(rounds, RoundResult::micros) + RoundResult.coldMark(rounds);
  }

  /** Runs the rounds that are asked for on standard input, and then ends the JVM. */
  static void serve(Function<String, Runnable> callByName) {
    Map<String, Runnable> calls = new HashMap<>();
    for (var commands = new Scanner(System.in); commands.hasNextLine(); ) {
      String[] words = commands.nextLine().split(" ", 3);
      Runnable call = calls.computeIfAbsent(words[2], callByName);
      RoundResult round = time(call, Long.parseLong(words[0]), Long.parseLong(words[1]));
      System.out.println(BenchmarkWorker.ANSWER + round.encode());
    }
    System.exit(0);
  }

  /** The result leaves out the pauses, and its CPU time is that of the JVM's other threads. */
  private static RoundResult time(Runnable call, long lengthNanos, long pauseNanos) {
    long compilingBefore = WorkerRound.compilingNanos();
    long cpuBefore = otherThreadsCpuNanos();
    long start = System.nanoTime();
    long now = start;
    long calls = 0;
    long inCalls = 0;
    while (now - start < lengthNanos) {
      long calledAt = now;
      call.run();
      now = System.nanoTime();
      inCalls += now - calledAt;
      calls++;
      for (long end = now + pauseNanos; now - end < 0; ) {
        now = System.nanoTime();
      }
    }
    double share = (double) inCalls / (now - start);
    long compiling = (long) (share * (WorkerRound.compilingNanos() - compilingBefore));
    return new RoundResult(calls, inCalls, otherThreadsCpuNanos() - cpuBefore, 0, compiling, 0, 0);
  }

  private static long otherThreadsCpuNanos() {
    return WorkerRound.cpuNanos() - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }
}
