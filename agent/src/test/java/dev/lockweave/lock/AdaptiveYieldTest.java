package dev.lockweave.lock;

import static dev.lockweave.lock.CallOutcome.COMPLETED;
import static dev.lockweave.lock.TestNode.FOREVER;
import static dev.lockweave.store.LockType.EXCLUSIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lockweave.host.AdaptiveYield;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.local.LocalStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** When waiting threads yield, and that those which park behind other waiters are still served. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AdaptiveYieldTest {
  private final LockStore store = new LocalStore();
  private final TestNode node = new TestNode(store, "a").warm();
  private final LockSpec exclusive = TestNode.spec(EXCLUSIVE);

  @AfterEach
  void close() {
    AdaptiveYield.reconsider(false);
    node.close();
    store.close();
  }

  @Test
  void yieldingEndsAfterAFewWaitsThatOutlastIt() {
    AdaptiveYield.reconsider(true);
    assertThat(AdaptiveYield.isOnFor(Thread.currentThread())).isTrue();
    for (int i = 0; i < 300; i++) {
      AdaptiveYield.yieldUntilDone(new CompletableFuture<>());
    }
    assertThat(AdaptiveYield.isOnFor(Thread.currentThread())).isFalse();
  }

  @Test
  void blockedThreadsAreServedInOrder() throws InterruptedException {
    HeldLock first = node.take(exclusive, "k");
    List<Integer> served = new CopyOnWriteArrayList<>();
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      int number = i;
      Thread thread =
          new Thread(
              () -> {
                HeldLock lock = node.call(exclusive, FOREVER, "k").await().get(0);
                served.add(number);
                lock.release(COMPLETED);
              });
      threads.add(thread);
      thread.start();
      await()
          .pollInterval(Duration.ofMillis(2))
          .atMost(Duration.ofMinutes(1))
          .until(() -> thread.getState() == Thread.State.TIMED_WAITING);
    }
    AdaptiveYield.reconsider(true);

    first.release(COMPLETED);

    for (Thread thread : threads) {
      thread.join();
    }
    assertThat(served).hasSize(10).isSorted();
  }

  @Test
  void aThreadBehindAnotherWaiterStillTimesOutAndCanBeInterrupted() {
    node.elsewhere(exclusive, 0, "k").join();
    node.elsewhere(exclusive, FOREVER, "k");

    assertThatThrownBy(node.call(exclusive, 1_000_000, "k")::await)
        .isInstanceOf(LockRefusedException.class);
    Thread.currentThread().interrupt();
    assertThatThrownBy(node.call(exclusive, FOREVER, "k")::await)
        .isInstanceOf(LockRefusedException.class);
    assertThat(Thread.interrupted()).isTrue();
  }
}
