package dev.lockweave.lock;

import static dev.lockweave.lock.CallOutcome.COMPLETED;
import static dev.lockweave.lock.CallOutcome.FAILED;
import static dev.lockweave.store.LockType.DEDUPE;
import static dev.lockweave.store.LockType.EXCLUSIVE;
import static dev.lockweave.store.LockType.READ;
import static dev.lockweave.store.LockType.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.LockType;
import dev.lockweave.store.StoredLock;
import dev.lockweave.store.local.LocalStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code mode: observe} finds, and what it asks of the store. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ObserveTest {
  private final LockStore shared = new LocalStore();
  private final TestNode a = new TestNode(shared, "a").warm();
  private final TestNode b = new TestNode(shared, "b").warm();
  private final LockSpec exclusive = observed(EXCLUSIVE);

  @AfterEach
  void close() {
    a.close();
    b.close();
    shared.close();
  }

  @Test
  void aCallNeitherWaitsNorTakesTheLockAndANestedOneIsNoOverlap() {
    a.store.repliesAllowed = new CompletableFuture<>();
    LockOwner thread = LockOwner.create();
    HeldLock running = a.observe(exclusive, "k", thread).orElseThrow();
    a.observe(exclusive, "k", thread).orElseThrow().release(COMPLETED);
    assertThat(begin(a, exclusive, "k").release(COMPLETED)).isDone();
    assertThat(b.take(TestNode.spec(EXCLUSIVE), "k").lossReason()).isNull();
    running.release(COMPLETED);
    a.store.repliesAllowed.complete(null);

    eventually(() -> a.locks.isIdle() && exclusive.metrics.overlaps() == 1);
    assertThat(exclusive.metrics.calls(LockMetrics.Outcome.OBSERVED)).isEqualTo(2);
    assertThat(Arrays.stream(exclusive.metrics.holds.counts()).sum()).isEqualTo(2);
    assertThat(exclusive.metrics.overlapped.top())
        .singleElement()
        .matches(top -> top.key.equals("k"));
  }

  @ParameterizedTest
  @CsvSource({"EXCLUSIVE, 1", "FAIR, 1", "WRITE, 1", "SEMAPHORE, 3", "READ, 1000"})
  void theCountOnOneNodeIsExactHoweverTheCallsFallIntoBatches(LockType type, int permits) {
    LockSpec spec = observed(type);
    Random random = new Random(7);
    List<HeldLock> running = new ArrayList<>();
    List<HeldLock> admitted = new ArrayList<>();
    long[] heldBack = {0};
    Runnable step =
        () -> {
          if (random.nextInt(8) < running.size() + 3 && !running.isEmpty()) {
            HeldLock ending = running.remove(random.nextInt(running.size()));
            admitted.remove(ending);
            ending.release(COMPLETED);
            return;
          }
          HeldLock call = begin(a, spec, "k" + random.nextInt(2));
          running.add(call);
          if (admitted.stream().filter(other -> other.key().equals(call.key())).count() < permits) {
            admitted.add(call);
          } else {
            heldBack[0]++;
          }
        };
    for (int batch = 0; batch < 100; batch++) {
      a.inOneBatch(() -> IntStream.range(0, random.nextInt(100)).forEach(i -> step.run()));
      a.locks.drainReleases();
    }
    running.forEach(call -> call.release(COMPLETED));

    eventually(a.locks::isIdle);
    assertThat(heldBack[0] > 0).isEqualTo(type != READ);
    assertThat(spec.metrics.overlaps()).isEqualTo(heldBack[0]);
    assertThat(stored()).isEmpty();
  }

  @Test
  void shortCallsShareOneRequestAndEachCountsAgainstAnotherNode() {
    begin(b, exclusive, "taken");
    eventually(() -> stored().size() == 1);
    a.inOneBatch(
        () -> {
          for (int i = 0; i < 1000; i++) {
            begin(a, exclusive, "taken").release(COMPLETED);
            begin(a, exclusive, "free").release(COMPLETED);
          }
        });

    eventually(a.locks::isIdle);
    assertThat(exclusive.metrics.overlaps()).isEqualTo(1000);
    assertThat(a.store.acquires).hasValue(2);
  }

  @Test
  void aWriterDoesNotShareTheReplyOfAReader() {
    LockSpec read = observed(READ);
    LockSpec write = observed(WRITE);
    begin(b, read, "k");
    eventually(() -> stored().size() == 1);
    a.inOneBatch(
        () -> List.of(read, write, read).forEach(spec -> begin(a, spec, "k").release(COMPLETED)));

    eventually(a.locks::isIdle);
    assertThat(read.metrics.overlaps()).isZero();
    assertThat(write.metrics.overlaps()).isOne();
  }

  @Test
  void aRepeatCountsUnlessTheCallBeforeItFailed() {
    LockSpec dedupe = observed(DEDUPE);
    a.inOneBatch(
        () ->
            List.of(FAILED, COMPLETED, COMPLETED, COMPLETED)
                .forEach(how -> begin(a, dedupe, "k").release(how)));

    eventually(a.locks::isIdle);
    assertThat(dedupe.metrics.overlaps()).isEqualTo(2);
  }

  @Test
  void aLongCallIsRenewedAndAnAbandonedOneIsEnded() {
    HeldLock call =
        begin(a, TestNode.like(TestNode.spec(EXCLUSIVE, 150, true)).observed(true).build(), "k");
    eventually(() -> a.store.renewals.get() >= 2);
    call.abandon();
    eventually(a.locks::isIdle);
  }

  @Test
  void callsGoUncheckedRatherThanPileUpBehindASilentStore() {
    a.store.repliesAllowed = new CompletableFuture<>();
    for (int i = 0; i < OverlapChecker.MAX_UNFINISHED + 500; i++) {
      a.observe(exclusive, "k" + i, LockOwner.create()).ifPresent(call -> call.release(COMPLETED));
    }
    assertThat(exclusive.metrics.unchecked()).isEqualTo(500);

    a.store.repliesAllowed.complete(null);
    eventually(a.locks::isIdle);
    assertThat(a.observe(exclusive, "k", LockOwner.create())).isPresent();
  }

  @Test
  void eachCallOfAnOutageIsUnchecked() {
    a.store.down = true;
    a.inOneBatch(
        () -> IntStream.range(0, 10).forEach(i -> begin(a, exclusive, "k").release(COMPLETED)));

    eventually(a.locks::isIdle);
    assertThat(exclusive.metrics.unchecked()).isEqualTo(10);
  }

  @Test
  void aJvmThatExitsLeavesNoClaimOfAFinishedCall() {
    HeldLock call = begin(a, exclusive, "k");
    eventually(() -> stored().size() == 1);
    call.release(COMPLETED);
    a.locks.drainReleases();
    assertThat(stored()).isEmpty();
  }

  private static LockSpec observed(LockType type) {
    return TestNode.like(TestNode.spec(type, 600_000, true)).observed(true).build();
  }

  private static HeldLock begin(TestNode node, LockSpec spec, String key) {
    return node.observe(spec, key, LockOwner.create()).orElseThrow();
  }

  private List<StoredLock> stored() {
    return shared.admin().locks(List.of(Observation.KEY_PREFIX));
  }

  private static void eventually(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofMinutes(1)).until(condition);
  }
}
