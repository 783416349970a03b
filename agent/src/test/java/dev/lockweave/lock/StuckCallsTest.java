package dev.lockweave.lock;

import static dev.lockweave.lock.TestNode.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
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
  private final LockSpec demand = TestNode.demand(LockType.EXCLUSIVE);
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
            () -> stayIn(node.take(demand.warningAfter(NEVER, Duration.ofMillis(200)), "a"), end));

    eventually(() -> !log.isEmpty());
    assertThat(log.get(0))
        .contains(
            "thread 'slow\\" + "u000athread' has held a for", "longer than warn-hold", "\tat ");
    eventually(
        () ->
            List.of(new LockSnapshot(node.locks).longHolds.get(0).stack())
                .toString()
                .contains("stayIn"));
    end.complete(null);
    call.join();
    assertThat(log).hasSize(1);
    assertThat(new LockSnapshot(node.locks).longHolds).isEmpty();
  }

  @Test
  void aHoldThatHasLeftItsThreadShowsNoStack() {
    StackTraceElement[] stack =
        on(
                "pool",
                () -> {
                  HeldLock hold = node.take(demand.warningAfter(NEVER, SOON), "a");
                  hold.leaveCaller();
                  eventually(() -> !new LockSnapshot(node.locks).longHolds.isEmpty());
                  return new LockSnapshot(node.locks).longHolds.get(0).stack();
                })
            .join();

    assertThat(stack).isEmpty();
  }

  @Test
  void manyLongHoldsOfOneRuleAreNotEachLogged() {
    LockSpec touchy = demand.warningAfter(NEVER, Duration.ofNanos(1));
    for (int i = 0; i < 100; i++) {
      node.take(touchy, "key" + i).release(CallOutcome.COMPLETED).join();
    }

    eventually(() -> !log.isEmpty());
    assertThat(log).hasSizeLessThan(10).allMatch(line -> line.contains("warn-hold"));
  }

  @Test
  void aSlowWaitIsLoggedWithTheHolderWhileItLastsAndCountedWhenItEnds() {
    HeldLock hold = on("holder", () -> node.take(demand, "a")).join();
    Attempt waiter = start("waiter", demand.warningAfter(Duration.ofMillis(200), NEVER), null, "a");

    eventually(() -> !log.isEmpty());
    assertThat(log.get(0))
        .contains("thread 'waiter' has waited", "for a,", "held by thread 'holder'");
    LockSnapshot census = new LockSnapshot(node.locks);
    assertThat(census.held(demand.tally)).isEqualTo(1);
    assertThat(census.waiting(demand.tally)).isEqualTo(1);
    assertThat(census.longestWaitSeconds(demand.tally)).isGreaterThan(0.2);

    hold.release(CallOutcome.COMPLETED).join();
    waiter.result().get(0).release(CallOutcome.COMPLETED).join();
    assertThat(log).hasSize(1);
    assertThat(demand.tally.waits.totalSeconds()).isGreaterThan(0.2);
    assertThat(demand.tally.holds.totalSeconds()).isGreaterThan(0.2);
    assertThat(demand.tally.contended.top()).containsOnlyKeys("a").containsEntry("a", 1L);
    assertThat(new LockSnapshot(node.locks).held(demand.tally)).isZero();
  }

  @Test
  void everyCallThatTimesOutInACycleIsToldOfIt() {
    LockOwner one = holding("one", "a");
    LockOwner two = holding("two", "b");
    LockOwner three = holding("three", "c");
    List<Attempt> cycle =
        List.of(
            start("one", demand, one, "b"),
            start("two", demand, two, "c"),
            start("three", demand, three, "a"));

    for (Attempt attempt : cycle) {
      assertThat(timeOut(attempt).deadlock)
          .startsWith(
              "Deadlock cycle: thread 'one' holds a and waits for b; thread 'two' holds b and waits"
                  + " for c; thread 'three' holds c and waits for a.");
    }
    assertThat(log).singleElement().asString().contains("Deadlock cycle");
  }

  @Test
  void theKeysThatAnEachHasGotSoFarCanBePartOfACycle() {
    LockOwner one = holding("one", "b");
    start("each", demand, null, "a", "b");

    assertThat(timeOut(start("one", demand, one, "a")).deadlock)
        .contains("thread 'each' holds a and waits for b");
  }

  @Test
  void aChainOfWaitersIsNoCycle() {
    LockOwner one = holding("one", "a");
    LockOwner two = holding("two", "b");
    holding("three", "c");
    start("two", demand, two, "c");

    assertThat(timeOut(start("one", demand, one, "b")).deadlock).isEmpty();
    assertThat(log).isEmpty();
  }

  private LockOwner holding(String thread, String key) {
    return on(
            thread,
            () -> {
              node.take(demand, key);
              return LockOwner.current();
            })
        .join();
  }

  private Attempt start(String thread, LockSpec asked, LockOwner caller, String... keys) {
    LockOwner flow = caller == null ? on(thread, LockOwner::current).join() : caller;
    Attempt attempt =
        node.locks.attempt(
            asked, List.of(keys), flow, new InterceptionPoint("inner", this), FOREVER);
    attempt.start();
    eventually(() -> attempt.pending != null && attempt.pending.contended);
    return attempt;
  }

  private static LockRefusedException timeOut(Attempt attempt) {
    attempt.expire();
    return catchThrowableOfType(LockRefusedException.class, attempt::result);
  }

  private static Object stayIn(HeldLock hold, CompletableFuture<?> end) {
    end.join();
    return hold.release(CallOutcome.COMPLETED).join();
  }

  private static <T> CompletableFuture<T> on(String thread, Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task, thread).start());
  }

  private static void eventually(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofMinutes(1)).until(condition);
  }
}
