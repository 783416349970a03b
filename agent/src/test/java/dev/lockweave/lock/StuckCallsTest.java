package dev.lockweave.lock;

import static dev.lockweave.lock.TestNode.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.lockweave.host.Log;
import dev.lockweave.store.LockType;
import dev.lockweave.store.local.LocalStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StuckCallsTest {
  private static final Duration NEVER = Duration.ofDays(1);
  private static final Duration SOON = Duration.ofMillis(1);

  private final LocalStore store = new LocalStore();
  private final TestNode node = new TestNode(store, "here").warm();
  private final LockSpec spec = TestNode.spec(LockType.EXCLUSIVE);
  private final List<String> log = new CopyOnWriteArrayList<>();

  @BeforeEach
  void listen() {
    Log.to(
        line -> {
          if (line.contains("Rule 'rule'")) {
            log.add(line);
          }
        });
  }

  @AfterEach
  void close() {
    Log.toStandardError();
    node.close();
    store.close();
  }

  @Test
  void aLongHoldIsLoggedWithItsStackWhileItLasts() {
    CompletableFuture<?> end = new CompletableFuture<>();
    CompletableFuture<?> call =
        on(
            "slow\nthread",
            () ->
                stayIn(
                    node.take(
                        TestNode.like(spec).warnAfter(NEVER, Duration.ofMillis(200)).build(), "a"),
                    end));

    eventually(() -> !log.isEmpty());
    assertThat(log.get(0))
        .contains(
            "thread 'slow\\" + "u000athread' has held a for", "longer than warn-hold", "\tat ");
    eventually(
        () ->
            List.of(node.locks.snapshot().longHolds.get(0).stack()).toString().contains("stayIn"));
    end.complete(null);
    call.join();
    assertThat(log).hasSize(1);
    assertThat(node.locks.snapshot().longHolds).isEmpty();
  }

  @Test
  void aHoldThatHasLeftItsThreadShowsNoStack() {
    StackTraceElement[] stack =
        on(
                "pool",
                () -> {
                  HeldLock lock =
                      node.take(TestNode.like(spec).warnAfter(NEVER, SOON).build(), "a");
                  lock.detachFromOwner();
                  eventually(() -> !node.locks.snapshot().longHolds.isEmpty());
                  return node.locks.snapshot().longHolds.get(0).stack();
                })
            .join();

    assertThat(stack).isEmpty();
  }

  @Test
  void manyLongHoldsOfOneRuleAreNotEachLogged() {
    LockSpec touchy = TestNode.like(spec).warnAfter(NEVER, Duration.ofNanos(1)).build();
    for (int i = 0; i < 100; i++) {
      node.take(touchy, "key" + i).release(CallOutcome.COMPLETED).join();
    }

    eventually(() -> !log.isEmpty());
    assertThat(log).hasSizeLessThan(10).allMatch(line -> line.contains("warn-hold"));
  }

  @Test
  void aSlowWaitIsLoggedWithTheHolderWhileItLastsAndCountedWhenItEnds() {
    HeldLock lock = on("holder", () -> node.take(spec, "a")).join();
    TestNode.Call waiter =
        start(
            "waiter",
            TestNode.like(spec).warnAfter(Duration.ofMillis(200), NEVER).build(),
            null,
            "a");

    eventually(() -> !log.isEmpty());
    assertThat(log.get(0))
        .contains("thread 'waiter' has waited", "for a,", "held by thread 'holder'");
    LockSnapshot snapshot = node.locks.snapshot();
    assertThat(snapshot.held(spec.metrics)).isEqualTo(1);
    assertThat(snapshot.waiting(spec.metrics)).isEqualTo(1);
    assertThat(snapshot.longestWaitSeconds(spec.metrics)).isGreaterThan(0.2);

    lock.release(CallOutcome.COMPLETED).join();
    waiter.await().get(0).release(CallOutcome.COMPLETED).join();
    assertThat(log).hasSize(1);
    assertThat(spec.metrics.waits.totalSeconds()).isGreaterThan(0.2);
    assertThat(spec.metrics.holds.totalSeconds()).isGreaterThan(0.2);
    assertThat(spec.metrics.contended.top())
        .extracting(top -> top.key, top -> top.count)
        .containsExactly(tuple("a", 1L));
    assertThat(node.locks.snapshot().held(spec.metrics)).isZero();
  }

  @Test
  void everyCallThatTimesOutInACycleIsToldOfIt() {
    LockOwner one = holding("one", "a");
    LockOwner two = holding("two", "b");
    LockOwner three = holding("three", "c");
    List<TestNode.Call> cycle =
        List.of(
            start("one", spec, one, "b"),
            start("two", spec, two, "c"),
            start("three", spec, three, "a"));

    for (TestNode.Call call : cycle) {
      assertThat(timeOut(call).deadlock)
          .startsWith(
              "Deadlock cycle: thread 'one' holds a and waits for b; thread 'two' holds b and waits"
                  + " for c; thread 'three' holds c and waits for a.");
    }
    assertThat(log).singleElement().asString().contains("Deadlock cycle");
  }

  @Test
  void theKeysThatAnEachHasGotSoFarCanBePartOfACycle() {
    LockOwner one = holding("one", "b");
    start("each", spec, null, "a", "b");

    assertThat(timeOut(start("one", spec, one, "a")).deadlock)
        .contains("thread 'each' holds a and waits for b");
  }

  @Test
  void aChainOfWaitersIsNoCycle() {
    LockOwner one = holding("one", "a");
    LockOwner two = holding("two", "b");
    holding("three", "c");
    start("two", spec, two, "c");

    assertThat(timeOut(start("one", spec, one, "b")).deadlock).isEmpty();
    assertThat(log).isEmpty();
  }

  private LockOwner holding(String thread, String key) {
    return on(
            thread,
            () -> {
              node.take(spec, key);
              return LockOwner.ofCurrentThread();
            })
        .join();
  }

  private TestNode.Call start(String thread, LockSpec asked, LockOwner caller, String... keys) {
    LockOwner owner = caller == null ? on(thread, LockOwner::ofCurrentThread).join() : caller;
    TestNode.Call call =
        node.call(asked, List.of(keys), owner, InterceptionPoint.atBody("inner", this), FOREVER);
    call.start();
    eventually(
        () ->
            node.locks.snapshot().waiters.stream()
                .anyMatch(waiter -> waiter.thread.equals(thread)));
    return call;
  }

  private static LockRefusedException timeOut(TestNode.Call call) {
    call.stopWaiting();
    return catchThrowableOfType(LockRefusedException.class, call::await);
  }

  private static Object stayIn(HeldLock lock, CompletableFuture<?> end) {
    end.join();
    return lock.release(CallOutcome.COMPLETED).join();
  }

  private static <T> CompletableFuture<T> on(String thread, Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task, thread).start());
  }

  private static void eventually(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofMinutes(1)).until(condition);
  }
}
