package dev.lockweave.lock;

import static dev.lockweave.lock.CallOutcome.COMPLETED;
import static dev.lockweave.lock.TestNode.FOREVER;
import static dev.lockweave.lock.TestNode.demand;
import static dev.lockweave.store.LockType.DEDUPE;
import static dev.lockweave.store.LockType.EXCLUSIVE;
import static dev.lockweave.store.LockType.READ;
import static dev.lockweave.store.LockType.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.HolderInfo;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoredLock;
import dev.lockweave.store.local.LocalStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LockManagerTest {
  private final LockStore shared = new LocalStore();
  private final TestNode a = new TestNode(shared, "a").warm();
  private final TestNode b = new TestNode(shared, "b").warm();
  private final LockSpec exclusive = demand(EXCLUSIVE);

  @AfterEach
  void close() {
    a.close();
    b.close();
    shared.close();
  }

  private List<StoredLock> stored() {
    return shared.registry().locks(List.of(""));
  }

  private static LockRefusedException refusal(CompletableFuture<?> attempt) {
    return (LockRefusedException)
        attempt
            .handle(
                (holds, failure) ->
                    failure instanceof CompletionException ? failure.getCause() : failure)
            .join();
  }

  private static void eventually(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofMinutes(1)).until(condition);
  }

  @Test
  void theLockGoesWhenTheLastNestedCallEnds() {
    HeldLock outer = a.take(exclusive, "k");
    HeldLock inner = a.take(demand(EXCLUSIVE, 10, false), "k");
    assertThat(a.store.acquires).hasValue(1);

    outer.release(COMPLETED).join();
    assertThat(stored()).singleElement().matches(lock -> lock.ttlMillis > 10);
    inner.release(COMPLETED).join();
    assertThat(stored()).isEmpty();
    assertThat(a.locks.isIdle()).isTrue();
  }

  @Test
  void aCallThatHasLeftItsCallerIsNotReentered() {
    a.take(exclusive, "k").leaveCaller();
    assertThatThrownBy(() -> a.take(exclusive, "k")).isInstanceOf(LockRefusedException.class);
  }

  @Test
  void aRefusalNamesTheHolderOnThisNodeOrAnother() {
    a.elsewhere(exclusive, 0, "k").join();
    for (TestNode node : List.of(a, b)) {
      assertThat(HolderInfo.describe(refusal(node.elsewhere(exclusive, 0, "k")).holder))
          .isEqualTo("thread 'elsewhere' of pid 1 on a");
    }
  }

  @Test
  void localWaitersAreServedInOrderAndOnlyOneAsksTheStore() {
    HeldLock first = b.take(exclusive, "k");
    a.store.gate = new CompletableFuture<>();
    List<Integer> served = new CopyOnWriteArrayList<>();
    List<CompletableFuture<?>> calls = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      int number = i;
      calls.add(
          a.elsewhere(exclusive, FOREVER, "k")
              .thenCompose(
                  holds -> {
                    served.add(number);
                    return holds.get(0).release(COMPLETED);
                  }));
    }
    assertThat(a.store.acquires).hasValue(1);
    a.store.gate.complete(null);
    first.release(COMPLETED);
    FutureWaits.all(calls).join();
    assertThat(served).hasSize(20).isSorted();
  }

  @Test
  void aCallBehindAnUnansweredRequestLearnsOfTheOutageAndNotThatTheLockIsBusy() {
    a.store.gate = new CompletableFuture<>();
    CompletableFuture<?> asking = a.elsewhere(exclusive, 0, "k");
    CompletableFuture<?> behind = a.elsewhere(exclusive, 0, "k");
    assertThat(behind).isNotDone();

    a.store.gate.completeExceptionally(new StoreException("no answer"));
    assertThatThrownBy(asking::join).hasCauseInstanceOf(StoreException.class);
    assertThatThrownBy(behind::join).hasCauseInstanceOf(StoreException.class);
    assertThat(a.locks.isIdle()).isTrue();
  }

  @Test
  void aCallBehindAnUnansweredRequestIsBusyOnceThatIsGranted() {
    a.store.gate = new CompletableFuture<>();
    a.elsewhere(exclusive, 0, "k");
    CompletableFuture<?> behind = a.elsewhere(exclusive, 0, "k");
    a.store.gate.complete(null);
    assertThat(refusal(behind).reason).isEqualTo(LockRefusedException.Reason.BUSY);
  }

  @Test
  void theWarmUpDoesNotCountAsWaiting() {
    try (TestNode cold = new TestNode(shared, "cold")) {
      CompletableFuture<List<HeldLock>> call = cold.elsewhere(exclusive, 0, "k");
      assertThat(call).isNotDone();
      cold.warm();
      assertThat(call.join()).hasSize(1);
    }
  }

  @Test
  void aMissedWakeUpOnlyDelaysTheWaiter() {
    HeldLock first = a.take(exclusive, "k");
    b.store.deaf = true;
    CompletableFuture<List<HeldLock>> waiter = b.elsewhere(exclusive, FOREVER, "k");
    first.release(COMPLETED);
    assertThat(waiter.join()).hasSize(1);
  }

  @Test
  void anInterruptEndsTheWaitForABusyLockButAFreeOneIsStillTaken() {
    b.elsewhere(exclusive, 0, "busy").join();
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> a.attempt(exclusive, FOREVER, "busy").await())
        .isInstanceOf(LockRefusedException.class);
    assertThat(a.attempt(exclusive, FOREVER, "free").await()).hasSize(1);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void quickCyclesLeaveNoRenewalsBehind() {
    for (int i = 0; i < 200; i++) {
      a.take(exclusive, "k").release(COMPLETED).join();
    }
    a.take(exclusive, "k");
    a.store.doubt.run();
    assertThat(a.store.renewals).hasValue(1);
  }

  @Test
  void aRenewedLeaseOutlivesItsTimeToLive() {
    HeldLock hold = a.take(demand(EXCLUSIVE, 2400, true), "k");
    eventually(() -> a.store.renewals.get() >= 4);
    assertThat(hold.loss()).isNull();
    assertThat(stored()).hasSize(1);
  }

  @Test
  void aFixedLeaseThatRunsOutIsLostAndLetsTheNextLocalCallIn() {
    LockSpec fixed = demand(EXCLUSIVE, 100, false);
    HeldLock hold = a.take(fixed, "k");
    HeldLock next = a.elsewhere(exclusive, FOREVER, "k").join().get(0);

    assertThat(hold.loss()).contains("fixed lease of 100ms");
    hold.release(COMPLETED).join();
    assertThat(fixed.tally.losses()).isOne();
    next.confirm().join();
    assertThat(next.loss()).isNull();
  }

  @Test
  void aSilentStoreLosesTheLockAtItsLocalDeadlineAndInterruptsTheHolderIfAsked() {
    HeldLock hold = a.take(demand(EXCLUSIVE, 1000, true), "k");
    hold.interruptOnLoss();
    a.store.gate = new CompletableFuture<>();
    while (!Thread.interrupted()) {
      LockSupport.park();
    }
    assertThat(hold.loss()).contains("could not be renewed");
  }

  @Test
  void aNestedCallDoesNotRunUnderALockThatIsLost() {
    HeldLock hold = a.take(exclusive, "k");
    shared.registry().evict(stored().get(0));
    hold.confirm().join();
    assertThat(hold.loss()).contains("operator");
    assertThatThrownBy(() -> a.take(exclusive, "k")).hasMessageContaining("LOST");
  }

  @Test
  void aBodyDoesNotStartIfTheLockThatItsInterceptorTookIsLost() {
    InterceptionPoint interceptor = InterceptionPoint.before("method", "interceptor");
    a.locks.attempt(exclusive, List.of("k"), LockOwner.current(), interceptor, 0).await();
    shared.registry().evict(stored().get(0));
    a.store.doubt.run();
    InterceptionPoint body = new InterceptionPoint("method", "body");

    assertThatThrownBy(() -> a.locks.attempt(exclusive, List.of("k"), LockOwner.current(), body, 0))
        .hasMessageContaining("LOST");
  }

  @Test
  void aBodyThatHasBegunReachesItsSuperMethodAfterALoss() {
    a.take(exclusive, "k");
    shared.registry().evict(stored().get(0));
    a.store.doubt.run();
    InterceptionPoint inherited = new InterceptionPoint("method", "super");

    Attempt attempt = a.locks.attempt(exclusive, List.of("k"), LockOwner.current(), inherited, 0);

    assertThat(attempt.await().get(0).loss()).contains("operator");
  }

  @Test
  void morePermitsTakeEffectThoughTheQueueNeverEmpties() {
    HeldLock only = a.take(permits(1), "k");
    var waiters =
        IntStream.of(1, 3, 3, 3)
            .mapToObj(count -> a.elsewhere(permits(count), FOREVER, "k"))
            .toList();

    only.release(COMPLETED).join();

    assertThat(waiters).map(CompletableFuture::isDone).containsExactly(true, true, true, false);
  }

  private static LockSpec permits(int count) {
    return new LockSpec(
        "rule",
        new ClaimTerms(LockType.SEMAPHORE, 60_000, true, count, 0),
        new LockMetrics(),
        false);
  }

  @Test
  void aLossThatOnlyTheReleaseRevealsIsReported() {
    HeldLock hold = a.take(exclusive, "k");
    shared.registry().evict(stored().get(0));
    hold.release(COMPLETED).join();
    assertThat(hold.loss()).isNotNull();
  }

  @Test
  void aReleaseThatFailsIsNoLoss() {
    HeldLock hold = a.take(exclusive, "k");
    a.store.down = true;
    hold.release(COMPLETED).join();
    assertThat(hold.loss()).isNull();
    assertThat(a.locks.isIdle()).isTrue();
  }

  @Test
  void aReadInsideAWriteReentersAndAWriteInsideAReadIsRefused() {
    a.take(demand(WRITE), "w");
    assertThat(a.attempt(demand(READ), 0, "w").isReentry()).isTrue();
    a.take(demand(READ), "r");
    assertThatThrownBy(() -> a.attempt(demand(WRITE), FOREVER, "r"))
        .hasMessageContaining("WRITE_INSIDE_READ");
  }

  @Test
  void aDedupeCallPassesThroughItsSuperMethodButASeparateCallIsARepeat() {
    LockSpec dedupe = demand(DEDUPE);
    HeldLock hold = a.take(dedupe, "k");
    Function<InterceptionPoint, Attempt> through =
        passage -> a.locks.attempt(dedupe, List.of("k"), LockOwner.current(), passage, 0);

    through
        .apply(new InterceptionPoint("method", "super"))
        .await()
        .get(0)
        .release(CallOutcome.FAILED);
    assertThatThrownBy(() -> a.take(dedupe, "k")).isInstanceOf(LockRefusedException.class);
    assertThatThrownBy(through.apply(new InterceptionPoint("other", "super"))::await)
        .isInstanceOf(LockRefusedException.class);
    hold.leaveTo(LockOwner.current());
    assertThatThrownBy(through.apply(new InterceptionPoint("method", "super"))::await)
        .isInstanceOf(LockRefusedException.class);
    hold.release(COMPLETED).join();
    assertThatThrownBy(() -> a.take(dedupe, "k")).isInstanceOf(LockRefusedException.class);
  }

  @ParameterizedTest
  @CsvSource({
    "DEDUPE,COMPLETED,1",
    "DEDUPE,FAILED,0",
    "DEDUPE,NEVER_RAN,0",
    "ONCE,COMPLETED,1",
    "ONCE,FAILED,1",
    "ONCE,NEVER_RAN,0"
  })
  void theEndingDecidesWhetherTheWindowStays(LockType type, CallOutcome ending, int keys) {
    a.take(demand(type), "k").release(ending).join();
    assertThat(stored()).hasSize(keys);
  }

  @Test
  void severalKeysWaitHoldingOnlyThoseThatSortEarlierAndAreUndoneTogether() {
    b.elsewhere(exclusive, 0, "3").join();
    Attempt attempt = a.attempt(exclusive, FOREVER, "1", "2", "3", "4", "5");
    CompletableFuture<List<HeldLock>> outcome = attempt.start();
    assertThat(stored()).extracting(lock -> lock.key).containsExactlyInAnyOrder("1", "2", "3");

    attempt.expire();
    assertThat(refusal(outcome).key).isEqualTo("3");
    assertThat(stored()).extracting(lock -> lock.key).containsExactly("3");
  }

  @Test
  void tenThousandKeysAreTakenOneByOneWithoutExhaustingTheStack() {
    String[] keys =
        IntStream.range(10_000, 20_000).mapToObj(Integer::toString).toArray(String[]::new);
    HeldLock obstacle = b.elsewhere(exclusive, 0, keys[1]).join().get(0);
    CompletableFuture<List<HeldLock>> all = a.elsewhere(exclusive, FOREVER, keys);
    obstacle.release(COMPLETED);
    assertThat(all.join()).hasSize(10_000);
  }

  @Test
  void observingCountsOverlapsAndNeitherWaitsNorTakesTheLock() {
    LockSpec observed = new LockSpec("rule", exclusive.terms, new LockMetrics(), true);
    Supplier<HeldLock> call =
        () ->
            a.locks.observe(
                observed, "k", LockOwner.current(), new InterceptionPoint("method", this));
    a.store.gate = new CompletableFuture<>();
    assertThat(call.get().release(COMPLETED)).isDone();
    HeldLock running = call.get();
    call.get().release(COMPLETED);
    running.leaveCaller();
    call.get().release(COMPLETED);
    a.store.gate.complete(null);

    assertThat(observed.tally.calls(LockMetrics.Outcome.OBSERVED)).isEqualTo(3);
    assertThat(observed.tally.overlaps()).isOne();
    assertThat(observed.tally.losses()).isZero();
    assertThat(b.take(exclusive, "k").loss()).isNull();
  }
}
