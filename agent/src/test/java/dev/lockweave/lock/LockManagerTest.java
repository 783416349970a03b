package dev.lockweave.lock;

import static dev.lockweave.lock.CallOutcome.COMPLETED;
import static dev.lockweave.lock.TestNode.FOREVER;
import static dev.lockweave.lock.TestNode.spec;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
  private final LockSpec exclusive = spec(EXCLUSIVE);

  @AfterEach
  void close() {
    a.close();
    b.close();
    shared.close();
  }

  private List<StoredLock> stored() {
    return shared.admin().locks(List.of(""));
  }

  private static LockRefusedException refusal(CompletableFuture<?> call) {
    return (LockRefusedException)
        call.handle(
                (locks, failure) ->
                    failure instanceof CompletionException ? failure.getCause() : failure)
            .join();
  }

  private static void eventually(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofMinutes(1)).until(condition);
  }

  @Test
  void theLockGoesWhenTheLastNestedCallEnds() {
    HeldLock outer = a.take(exclusive, "k");
    HeldLock inner = a.take(spec(EXCLUSIVE, 10, false), "k");
    assertThat(a.store.acquires).hasValue(1);

    outer.release(COMPLETED).join();
    assertThat(stored()).singleElement().matches(lock -> lock.ttlMillis > 10);
    inner.release(COMPLETED).join();
    assertThat(stored()).isEmpty();
    assertThat(a.locks.isIdle()).isTrue();
  }

  @Test
  void aCallThatHasLeftItsCallerIsNotReentered() {
    a.take(exclusive, "k").detachFromOwner();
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
    a.store.repliesAllowed = new CompletableFuture<>();
    List<Integer> served = new CopyOnWriteArrayList<>();
    List<CompletableFuture<?>> calls = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      int number = i;
      calls.add(
          a.elsewhere(exclusive, FOREVER, "k")
              .thenCompose(
                  locks -> {
                    served.add(number);
                    return locks.get(0).release(COMPLETED);
                  }));
    }
    assertThat(a.store.acquires).hasValue(1);
    a.store.repliesAllowed.complete(null);
    first.release(COMPLETED);
    FutureWaits.allOf(calls).join();
    assertThat(served).hasSize(20).isSorted();
  }

  @Test
  void aCallBehindAnUnansweredRequestLearnsOfTheOutageAndNotThatTheLockIsBusy() {
    a.store.repliesAllowed = new CompletableFuture<>();
    CompletableFuture<?> asking = a.elsewhere(exclusive, 0, "k");
    CompletableFuture<?> behind = a.elsewhere(exclusive, 0, "k");
    assertThat(behind).isNotDone();

    a.store.repliesAllowed.completeExceptionally(new StoreException("no answer"));
    assertThatThrownBy(asking::join).hasCauseInstanceOf(StoreException.class);
    assertThatThrownBy(behind::join).hasCauseInstanceOf(StoreException.class);
    assertThat(a.locks.isIdle()).isTrue();
  }

  @Test
  void aCallBehindAnUnansweredRequestIsBusyOnceThatIsGranted() {
    a.store.repliesAllowed = new CompletableFuture<>();
    a.elsewhere(exclusive, 0, "k");
    CompletableFuture<?> behind = a.elsewhere(exclusive, 0, "k");
    a.store.repliesAllowed.complete(null);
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
    b.store.missesWakeUps = true;
    CompletableFuture<List<HeldLock>> waiter = b.elsewhere(exclusive, FOREVER, "k");
    first.release(COMPLETED);
    assertThat(waiter.join()).hasSize(1);
  }

  @Test
  void anInterruptEndsTheWaitForABusyLockButAFreeOneIsStillTaken() {
    b.elsewhere(exclusive, 0, "busy").join();
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> a.call(exclusive, FOREVER, "busy").await())
        .isInstanceOf(LockRefusedException.class);
    assertThat(a.call(exclusive, FOREVER, "free").await()).hasSize(1);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void quickCyclesLeaveNoRenewalsBehind() {
    for (int i = 0; i < 200; i++) {
      a.take(exclusive, "k").release(COMPLETED).join();
    }
    a.take(exclusive, "k");
    a.store.renewAll.run();
    assertThat(a.store.renewals).hasValue(1);
  }

  @Test
  void aRenewedLeaseOutlivesItsTimeToLive() {
    HeldLock lock = a.take(spec(EXCLUSIVE, 2400, true), "k");
    eventually(() -> a.store.renewals.get() >= 4);
    assertThat(lock.lossReason()).isNull();
    assertThat(stored()).hasSize(1);
  }

  @Test
  void aFixedLeaseThatRunsOutIsLostAndLetsTheNextLocalCallIn() {
    LockSpec fixed = spec(EXCLUSIVE, 100, false);
    HeldLock lock = a.take(fixed, "k");
    HeldLock next = a.elsewhere(exclusive, FOREVER, "k").join().get(0);

    assertThat(lock.lossReason()).contains("fixed lease of 100ms");
    lock.release(COMPLETED).join();
    assertThat(fixed.metrics.losses()).isOne();
    HeldLock.confirm(Stream.of(next)).join();
    assertThat(next.lossReason()).isNull();
  }

  @Test
  void aSilentStoreLosesTheLockAtItsLocalDeadlineAndInterruptsTheHolderIfAsked() {
    HeldLock lock = a.take(spec(EXCLUSIVE, 1000, true), "k");
    lock.interruptOnLoss();
    a.store.repliesAllowed = new CompletableFuture<>();
    while (!Thread.interrupted()) {
      LockSupport.park();
    }
    assertThat(lock.lossReason()).contains("could not be renewed");
  }

  @Test
  void aNestedCallDoesNotRunUnderALockThatIsLost() {
    HeldLock lock = a.take(exclusive, "k");
    shared.admin().evict(stored().get(0));
    HeldLock.confirm(Stream.of(lock)).join();
    assertThat(lock.lossReason()).contains("operator");
    assertThatThrownBy(() -> a.take(exclusive, "k")).hasMessageContaining("LOST");
  }

  @Test
  void aBodyDoesNotStartIfTheLockThatItsInterceptorTookIsLost() {
    InterceptionPoint interceptor = InterceptionPoint.atInterceptor("method", "interceptor");
    a.call(exclusive, List.of("k"), LockOwner.ofCurrentThread(), interceptor, 0).await();
    shared.admin().evict(stored().get(0));
    a.store.renewAll.run();
    InterceptionPoint body = InterceptionPoint.atBody("method", "body");

    assertThatThrownBy(() -> a.call(exclusive, List.of("k"), LockOwner.ofCurrentThread(), body, 0))
        .hasMessageContaining("LOST");
  }

  @Test
  void aBodyThatHasBegunReachesItsSuperMethodAfterALoss() {
    a.take(exclusive, "k");
    shared.admin().evict(stored().get(0));
    a.store.renewAll.run();
    InterceptionPoint inherited = InterceptionPoint.atBody("method", "super");

    TestNode.Call call = a.call(exclusive, List.of("k"), LockOwner.ofCurrentThread(), inherited, 0);

    assertThat(call.await().get(0).lossReason()).contains("operator");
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
    return LockSpec.builder(
            "rule", new ClaimTerms(LockType.SEMAPHORE, 60_000, true, count, 0), new LockMetrics())
        .build();
  }

  @Test
  void aLossThatOnlyTheReleaseRevealsIsReported() {
    HeldLock lock = a.take(exclusive, "k");
    shared.admin().evict(stored().get(0));
    lock.release(COMPLETED).join();
    assertThat(lock.lossReason()).isNotNull();
  }

  @Test
  void aReleaseThatFailsIsNoLoss() {
    HeldLock lock = a.take(exclusive, "k");
    a.store.down = true;
    lock.release(COMPLETED).join();
    assertThat(lock.lossReason()).isNull();
    assertThat(a.locks.isIdle()).isTrue();
  }

  @Test
  void aReadInsideAWriteReentersAndAWriteInsideAReadIsRefused() {
    a.take(spec(WRITE), "w");
    assertThat(a.take(spec(READ), "w").isReentry()).isTrue();
    a.take(spec(READ), "r");
    assertThatThrownBy(() -> a.call(spec(WRITE), FOREVER, "r"))
        .hasMessageContaining("WRITE_INSIDE_READ");
  }

  @Test
  void aDedupeCallPassesThroughItsSuperMethodButASeparateCallIsARepeat() {
    LockSpec dedupe = spec(DEDUPE);
    HeldLock lock = a.take(dedupe, "k");
    Function<InterceptionPoint, TestNode.Call> through =
        point -> a.call(dedupe, List.of("k"), LockOwner.ofCurrentThread(), point, 0);

    through
        .apply(InterceptionPoint.atBody("method", "super"))
        .await()
        .get(0)
        .release(CallOutcome.FAILED);
    assertThatThrownBy(() -> a.take(dedupe, "k")).isInstanceOf(LockRefusedException.class);
    assertThatThrownBy(through.apply(InterceptionPoint.atBody("other", "super"))::await)
        .isInstanceOf(LockRefusedException.class);
    lock.transferTo(LockOwner.ofCurrentThread());
    assertThatThrownBy(through.apply(InterceptionPoint.atBody("method", "super"))::await)
        .isInstanceOf(LockRefusedException.class);
    lock.release(COMPLETED).join();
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
  void theOutcomeDecidesWhetherTheWindowStays(LockType type, CallOutcome outcome, int keys) {
    a.take(spec(type), "k").release(outcome).join();
    assertThat(stored()).hasSize(keys);
  }

  @Test
  void severalKeysWaitHoldingOnlyThoseThatSortEarlierAndAreUndoneTogether() {
    b.elsewhere(exclusive, 0, "3").join();
    TestNode.Call call = a.call(exclusive, FOREVER, "1", "2", "3", "4", "5");
    CompletableFuture<List<HeldLock>> outcome = call.start();
    assertThat(stored()).extracting(lock -> lock.key).containsExactlyInAnyOrder("1", "2", "3");

    call.stopWaiting();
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
  void aCallThatFailsOnALossIsToldEvenIfAnotherCallWaitsInThisJvm() {
    LockSpec throwing = TestNode.like(exclusive).onLost(OnLost.THROW).build();
    // The first rounds load classes, and may use up the turn in which a lock could be handed over.
    for (int round = 0; round < 20; round++) {
      HeldLock first = a.take(throwing, "k");
      CompletableFuture<List<HeldLock>> next = a.elsewhere(throwing, FOREVER, "k");
      shared.admin().evict(stored().get(0));
      first.release(COMPLETED).join();
      assertThat(first.lossReason()).isNotNull();
      next.join().get(0).release(COMPLETED).join();
    }
  }

  @Test
  void aThreadThatAsksAgainBeforeItsReleaseIsAnsweredStillEndsItsTurn() {
    LockSpec patient = TestNode.like(exclusive).mustAwaitRelease(() -> false).build();
    a.store.releaseRepliesAllowed = new CompletableFuture<>();
    CompletableFuture<List<HeldLock>> next = a.elsewhere(patient, FOREVER, "k");
    while (next.isDone()) {
      assertThat(next.join().get(0).release(COMPLETED)).isDone();
      next = a.elsewhere(patient, FOREVER, "k");
    }
    assertThat(stored()).as("free for other nodes").isEmpty();
    a.store.releaseRepliesAllowed.complete(null);
    assertThat(next.join()).hasSize(1);
  }

  @Test
  void onlySoManyReleasesGoUnawaited() {
    LockSpec patient = TestNode.like(exclusive).mustAwaitRelease(() -> false).build();
    a.store.releaseRepliesAllowed = new CompletableFuture<>();
    int unawaited = 0;
    while (a.take(patient, "k" + unawaited).release(COMPLETED).isDone()) {
      unawaited++;
    }
    assertThat(unawaited).isEqualTo(10_000);
  }

  @ParameterizedTest
  @CsvSource({"EXCLUSIVE,k", "WRITE,k", "SEMAPHORE,k", "EXCLUSIVE,a b c d"})
  void aLockPassesToTheNextCallWithoutAskingTheStore(LockType type, String keyList) {
    LockSpec spec = type == LockType.SEMAPHORE ? permits(1) : spec(type);
    String[] keys = keyList.split(" ");
    // A round that takes longer than a turn goes through the store, so rounds are repeated.
    eventually(
        () -> {
          List<HeldLock> first = a.elsewhere(spec, FOREVER, keys).join();
          int asked = a.store.acquires.get();
          CompletableFuture<List<HeldLock>> next = a.elsewhere(spec, FOREVER, keys);
          first.forEach(lock -> lock.release(COMPLETED));
          next.join().forEach(lock -> lock.release(COMPLETED));
          return a.store.acquires.get() == asked;
        });
    assertThat(stored()).isEmpty();
  }

  @Test
  void aCallWhoseLaterKeysAreNeverAnsweredFailsAndGivesThemBack() {
    try (TestNode node = new TestNode(shared, "c", Duration.ZERO).warm()) {
      CompletableFuture<Void> firstReply = new CompletableFuture<>();
      node.store.repliesAllowed = firstReply;
      TestNode.Call call = node.call(exclusive, 0, "1", "2", "3");
      node.store.repliesAllowed = new CompletableFuture<>();
      firstReply.complete(null);
      assertThatThrownBy(call::await).isInstanceOf(StoreException.class);
      node.store.repliesAllowed.complete(null);
      eventually(node.locks::isIdle);
      assertThat(stored()).isEmpty();
    }
  }

  @Test
  void anAbandonedLockIsReleasedInTheBackgroundAndItsQueueGoesOn() {
    a.take(exclusive, "k").abandon();
    a.elsewhere(exclusive, FOREVER, "k").join().get(0).release(COMPLETED).join();
    eventually(a.locks::isIdle);
    assertThat(stored()).isEmpty();
  }

  @Test
  void aCallGivesUpOnAStoreThatNeverRepliesEvenIfTheTimerIsGone() {
    try (TestNode node = new TestNode(shared, "c", Duration.ZERO).warm()) {
      node.store.repliesAllowed = new CompletableFuture<>();
      node.close();
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> node.call(exclusive, FOREVER, "k").await())
          .isInstanceOf(StoreException.class);
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void aLostReplyFailsItsQueueAndALateGrantIsGivenBack() {
    try (TestNode node = new TestNode(shared, "c", Duration.ZERO).warm()) {
      node.store.repliesAllowed = new CompletableFuture<>();
      CompletableFuture<?> asking = node.elsewhere(exclusive, FOREVER, "k");
      CompletableFuture<?> behind = node.elsewhere(exclusive, FOREVER, "k");
      assertThatThrownBy(asking::join).hasCauseInstanceOf(StoreException.class);
      assertThatThrownBy(behind::join).hasCauseInstanceOf(StoreException.class);
      node.store.repliesAllowed.complete(null);
      assertThat(stored()).isEmpty();
      assertThat(node.take(exclusive, "k").lossReason()).isNull();
    }
  }
}
