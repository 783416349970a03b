package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.DistributedLock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;

/** 5,000 virtual threads on 10 keys. */
class VirtualThreadCases extends LockCases {
  private final AtomicIntegerArray inside = new AtomicIntegerArray(10);
  private final AtomicInteger overlaps = new AtomicInteger();

  @Test
  void lockedCallsAllFinishAndNeverOverlap() throws Exception {
    assertThat(overlapsOf(key -> locked(id, key))).isZero();
  }

  @Test
  void unlockedCallsOverlap() throws Exception {
    assertThat(overlapsOf(this::recordOverlap)).isPositive();
  }

  @DistributedLock(
      name = "k",
      key = {"id", "key"},
      waitTime = "2m")
  private void locked(String id, int key) throws InterruptedException {
    recordOverlap(key);
  }

  private void recordOverlap(int key) throws InterruptedException {
    if (inside.incrementAndGet(key) > 1) {
      overlaps.incrementAndGet();
    }
    Thread.sleep(1);
    inside.decrementAndGet(key);
  }

  private int overlapsOf(KeyedCall keyedCall) throws Exception {
    var threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    var together = new CyclicBarrier(5000);
    List<Callable<Integer>> calls = new ArrayList<>();
    for (int i = 0; i < 5000; i++) {
      int key = i % 10;
      calls.add(
          () -> {
            together.await();
            keyedCall.call(key);
            return key;
          });
    }
    for (Future<Integer> call : threads.invokeAll(calls)) {
      call.get();
    }
    return overlaps.get();
  }

  private interface KeyedCall {
    void call(int key) throws InterruptedException;
  }
}
