package dev.lockweave.lock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.store.LockStore;
import dev.lockweave.store.LockType;
import dev.lockweave.store.local.LocalStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded crowds of callers on two nodes, with every kind of wait, and interrupts. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ContentionTest {
  private static final long[] WAITS = {0, 50_000, 1_000_000, TestNode.FOREVER};
  private static final String[][] KEY_SETS = {
    {"0"}, {"1"}, {"0", "1"}, {"0", "1", "2"}, {"1", "2"}
  };

  private final AtomicInteger[] inside = {
    new AtomicInteger(), new AtomicInteger(), new AtomicInteger()
  };
  private final AtomicInteger most = new AtomicInteger();
  private final AtomicInteger ran = new AtomicInteger();

  @ParameterizedTest
  @CsvSource({
    "EXCLUSIVE,true,1",
    "EXCLUSIVE,false,1",
    "FAIR,true,1",
    "WRITE,true,1",
    "SEMAPHORE,true,3"
  })
  void noKeyHasTooManyHoldersAndNothingIsLeft(LockType type, boolean renewed, int limit)
      throws Exception {
    LockSpec spec = TestNode.spec(type, 600_000, renewed);
    ExecutorService threads = Executors.newCachedThreadPool();
    try (LockStore store = new LocalStore();
        TestNode a = new TestNode(store, "a").warm();
        TestNode b = new TestNode(store, "b").warm()) {
      List<Callable<Void>> callers = new ArrayList<>();
      for (int seed = 0; seed < 12; seed++) {
        TestNode node = seed % 2 == 0 ? a : b;
        Random random = new Random(seed);
        callers.add(() -> call(node, spec, random));
      }
      for (Future<Void> caller : threads.invokeAll(callers)) {
        caller.get();
      }
      assertThat(most.get()).isBetween(1, limit);
      assertThat(ran.get()).isGreaterThan(500);
      assertThat(spec.metrics.losses()).isZero();
      await().atMost(Duration.ofMinutes(1)).until(() -> a.locks.isIdle() && b.locks.isIdle());
      assertThat(store.admin().locks(List.of(""))).isEmpty();
    } finally {
      threads.shutdownNow();
    }
  }

  private Void call(TestNode node, LockSpec spec, Random random) {
    for (int i = 0; i < 300; i++) {
      String[] keys = KEY_SETS[random.nextInt(KEY_SETS.length)];
      long wait = WAITS[random.nextInt(WAITS.length)];
      boolean interrupted = random.nextInt(10) == 0;
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
      try {
        List<HeldLock> locks = node.call(spec, wait, keys).await();
        occupy(keys);
        locks.forEach(lock -> node.locks.awaitStore(lock.release(CallOutcome.COMPLETED)));
      } catch (LockRefusedException busy) {
        assertThat(wait < TestNode.FOREVER || interrupted).as("refused with time left").isTrue();
      }
      assertThat(Thread.interrupted()).isEqualTo(interrupted);
    }
    return null;
  }

  private void occupy(String[] keys) {
    ran.incrementAndGet();
    for (String key : keys) {
      most.accumulateAndGet(inside[Integer.parseInt(key)].incrementAndGet(), Math::max);
    }
    LockSupport.parkNanos(20_000);
    for (String key : keys) {
      inside[Integer.parseInt(key)].decrementAndGet();
    }
  }
}
