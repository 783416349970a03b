package dev.lockweave.bench;

import com.acme.bench.Order;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** One JVM's share of a load: its threads call as fast as they can, from go until stop. */
final class WorkerRound {
  private final Contender contender;
  private final LockedRunner runner;
  private final Workload load;
  private final OverlapDetector overlapDetector;
  private final String padding;
  private final List<Caller> callers;
  private final CountDownLatch go = new CountDownLatch(1);
  private final LongAdder calls = new LongAdder();
  private final LongAdder overlaps = new LongAdder();
  private final LongAccumulator worstWait = new LongAccumulator(Math::max, 0);
  private volatile boolean stopped;
  private long startNanos;
  private long startCpu;
  private long startCompiling;

  WorkerRound(
      Contender contender,
      LockedRunner runner,
      Workload load,
      int node,
      OverlapDetector overlapDetector)
      throws InterruptedException {
    this.contender = contender;
    this.runner = runner;
    this.load = load;
    this.overlapDetector = overlapDetector;
    padding = "x".repeat(load.keyLength());
    // This first call opens the connections, which the round should not measure.
    runner.run(order(-1, UUID.randomUUID().toString()), () -> {});
    callers =
        IntStream.range(0, load.threads())
            .filter(number -> number % load.jvms() == node)
            .mapToObj(Caller::new)
            .toList();
    callers.forEach(Thread::start);
  }

  void go() {
    startCompiling = compilingNanos();
    startCpu = cpuNanos();
    startNanos = System.nanoTime();
    go.countDown();
  }

  /** Calls that end after this moment count towards the worst wait, but not the rate. */
  RoundResult stop() throws InterruptedException {
    long done = calls.sum();
    long nanos = System.nanoTime() - startNanos;
    long cpu = cpuNanos() - startCpu;
    long compiling = compilingNanos() - startCompiling;
    stopped = true;
    for (Thread caller : callers) {
      caller.join();
    }
    return new RoundResult(done, nanos, cpu, 0, compiling, worstWait.get(), overlaps.sum());
  }

  private Order order(int slot, String name) {
    String id = name + padding.substring(Math.min(name.length(), padding.length()));
    return new Order(
        slot,
        id,
        load.keysPerCall() == 1
            ? List.of(id)
            : IntStream.range(0, load.keysPerCall()).mapToObj(i -> id + "-" + i).toList());
  }

  static long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }

  static long compilingNanos() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime() * 1_000_000;
  }

  private final class Caller extends Thread {
    private final String unique = UUID.randomUUID().toString().substring(0, 8) + "-";
    private final List<Order> orders;
    private Order order;
    private long calledAt;

    Caller(int number) {
      // Libraries keep different things at a key, so each contender has keys of its own.
      String keyPrefix = "sku" + contender.conflicting().ordinal() + "-";
      orders =
          IntStream.iterate(
                  number % Math.max(1, load.keys()),
                  slot -> slot < load.keys(),
                  slot -> slot + load.threads())
              .mapToObj(slot -> order(slot, keyPrefix + slot))
              .toList();
    }

    @Override
    public void run() {
      Runnable body = this::body;
      try {
        go.await();
        for (int i = 0; !stopped; i++) {
          order = orders.isEmpty() ? order(-1, unique + i) : orders.get(i % orders.size());
          calledAt = System.nanoTime();
          runner.run(order, body);
        }
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    private void body() {
      long entered = System.nanoTime();
      worstWait.accumulate(entered - calledAt);
      boolean watched = order.slot() >= 0;
      if (watched && !overlapDetector.enter(order.slot(), contender.share)) {
        overlaps.increment();
      }
      long end = entered + load.bodyMicros() * 1_000L;
      for (long left = end - entered; left > 0; left = end - System.nanoTime()) {
        LockSupport.parkNanos(left);
      }
      if (watched) {
        overlapDetector.leave(order.slot(), contender.share);
      }
      calls.increment();
    }
  }
}
