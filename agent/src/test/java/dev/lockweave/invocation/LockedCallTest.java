package dev.lockweave.invocation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;
import static org.awaitility.Awaitility.await;

import dev.lockweave.LockBusyException;
import dev.lockweave.LockKeyException;
import dev.lockweave.LockLostException;
import dev.lockweave.LockUnavailableException;
import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.transaction.Transaction;
import dev.lockweave.transaction.TransactionListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LockedCallTest {
  private static final Callable<Object> MUST_NOT_RUN = () -> fail("The body ran");

  private final CallFixture fixture = new CallFixture();

  @AfterEach
  void close() {
    fixture.close();
  }

  @Test
  void theBodyRunsUnderTheLocksOfAllItsRules() throws Throwable {
    LockedMethod method = fixture.method(List.class, "name: a, key: id", "name: b");
    assertThat(fixture.call(method, "7", fixture::storedKeys)).isEqualTo(List.of("a:7", "b"));
    assertThat(fixture.storedKeys()).isEmpty();
    assertThat(fixture.count("a", LockMetrics.Outcome.ACQUIRED)).isOne();
  }

  @Test
  void theBodysExceptionReachesTheCallerAndTheLockIsReleased() {
    LockedMethod method = fixture.method(String.class, "name: a");
    RuntimeException failure = new IllegalStateException();
    assertThatThrownBy(
            () ->
                fixture.call(
                    method,
                    "7",
                    () -> {
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThat(fixture.storedKeys()).isEmpty();
  }

  @Test
  void aFalseConditionTakesNoLock() throws Throwable {
    LockedMethod method = fixture.method(List.class, "name: a, when: id == '1'");
    assertThat(fixture.call(method, "7", fixture::storedKeys)).isEqualTo(List.of());
    assertThat(fixture.store.acquires).hasValue(0);
  }

  @Test
  void aBadKeyOfALaterRuleFailsTheCallBeforeAnyLockIsAskedFor() {
    LockedMethod method = fixture.method(String.class, "name: a", "name: b, key: id");
    assertThatThrownBy(() -> fixture.call(method, null, MUST_NOT_RUN))
        .isInstanceOf(LockKeyException.class);
    assertThat(fixture.store.acquires).hasValue(0);
  }

  @Test
  void aBusySecondLockGivesTheFirstBackWithoutUsingUpItsWindow() {
    LockedMethod method =
        fixture.method(String.class, "name: a, type: once, window: 1h", "name: b, wait: 0s");
    fixture.holdElsewhere("b");
    assertThatThrownBy(() -> fixture.call(method, "7", MUST_NOT_RUN))
        .isInstanceOf(LockBusyException.class)
        .hasMessageContaining("b is held by thread 'worker' of pid 2 on other-host");
    assertThat(fixture.storedKeys()).containsExactly("b");
    assertThat(fixture.count("b", LockMetrics.Outcome.BUSY)).isOne();
  }

  @Test
  void onBusyCanReturnAValueInPlaceOfTheBody() throws Throwable {
    LockedMethod method =
        fixture.method(String.class, "name: a, wait: 0s, on-busy: {return: \"'busy ' + id\"}");
    fixture.holdElsewhere("a");
    assertThat(fixture.call(method, "7", MUST_NOT_RUN)).isEqualTo("busy 7");
  }

  @Test
  void aNestedCallReentersWithoutAskingTheStore() throws Throwable {
    LockedMethod method = fixture.method(List.class, "name: a, wait: 0s");
    InterceptedCall outer = method.enter(null, new Object[] {"7"});
    fixture.call(method, "7", List::of);
    assertThat(fixture.storedKeys()).containsExactly("a");
    outer.exit(null, null);
    assertThat(fixture.store.acquires).hasValue(1);
    assertThat(fixture.storedKeys()).isEmpty();
  }

  @Test
  void anOutageFailsTheCallByDefault() {
    LockedMethod method = fixture.method(String.class, "name: a");
    fixture.store.down = true;
    assertThatThrownBy(() -> fixture.call(method, "7", MUST_NOT_RUN))
        .isInstanceOf(LockUnavailableException.class);
  }

  @Test
  void aLocalFallbackExcludesACallThatBeganBeforeTheOutage() throws Throwable {
    LockedMethod method =
        fixture.method(CompletableFuture.class, "name: a, type: read, wait: 0s, on-outage: local");
    LockedMethod writer =
        fixture.method(String.class, "name: a, type: write, wait: 0s, on-outage: local");
    CompletableFuture<String> work = new CompletableFuture<>();
    CompletableFuture<?> reading = (CompletableFuture<?>) fixture.call(method, "7", () -> work);
    fixture.store.down = true;
    assertThatThrownBy(() -> fixture.call(writer, "7", MUST_NOT_RUN))
        .isInstanceOf(LockBusyException.class);
    work.complete("done");
    reading.join();
    assertThat(fixture.call(writer, "7", () -> "ran")).isEqualTo("ran");
  }

  @Test
  void anObservedCallRunsBesideTheHolderAndReturnsItsOwnFuture() throws Throwable {
    LockedMethod method = fixture.method(CompletableFuture.class, "name: a, mode: observe");
    fixture.holdElsewhere("a");
    CompletableFuture<String> work = new CompletableFuture<>();
    assertThat(fixture.call(method, "7", () -> work)).isSameAs(work);
    work.complete("done");
    await().until(fixture.locks::isIdle);
  }

  @Test
  void aFutureKeepsTheLockUntilItCompletes() throws Throwable {
    LockedMethod method =
        fixture.method(CompletableFuture.class, "name: a", "name: b, release: on-return");
    CompletableFuture<String> work = new CompletableFuture<>();
    CompletableFuture<?> result = (CompletableFuture<?>) fixture.call(method, "7", () -> work);
    assertThat(fixture.storedKeys()).containsExactly("a");
    CompletableFuture<List<String>> seenByCallback =
        result.thenApply(value -> fixture.storedKeys());
    work.complete("done");
    assertThat(seenByCallback.join()).isEmpty();
    assertThat(result.join()).isEqualTo("done");
  }

  @Test
  void aLostLockFailsTheCallOnlyIfOnLostSaysSo() throws Throwable {
    assertThat(fixture.call(fixture.method(String.class, "name: a"), "7", fixture::evictAll))
        .isEqualTo("done");
    LockedMethod throwing = fixture.method(String.class, "name: b, on-lost: throw");
    assertThatThrownBy(() -> fixture.call(throwing, "7", fixture::evictAll))
        .isInstanceOf(LockLostException.class);
  }

  @Test
  void aLockPassesToTheCallersTransactionWhoseLaterCallsReenterIt() throws Throwable {
    LockedMethod method = fixture.method(String.class, "name: a, wait: 0s");
    ManualTransaction transaction = new ManualTransaction();
    fixture.callIn(transaction, method, "7", () -> "first");
    assertThat(fixture.callIn(transaction, method, "7", () -> "second")).isEqualTo("second");
    assertThatThrownBy(() -> fixture.call(method, "7", MUST_NOT_RUN))
        .isInstanceOf(LockBusyException.class);
    transaction.commit();
    assertThat(fixture.storedKeys()).isEmpty();
  }

  @Test
  void aRollbackFreesADedupeKeyAndACommitKeepsIt() throws Throwable {
    LockedMethod method =
        fixture.method(String.class, "name: a, key: id, type: dedupe, window: 1h");
    ManualTransaction rolledBack = new ManualTransaction();
    fixture.callIn(rolledBack, method, "1", () -> "done");
    rolledBack.rollBack();
    ManualTransaction committed = new ManualTransaction();
    fixture.callIn(committed, method, "2", () -> "done");
    committed.commit();
    assertThat(fixture.storedKeys()).containsExactly("a:2");
  }

  @Test
  void aTransactionDoesNotCommitAfterItsLockWasLost() throws Throwable {
    ManualTransaction transaction = new ManualTransaction();
    fixture.callIn(transaction, fixture.method(String.class, "name: a"), "7", () -> "done");
    fixture.evictAll();
    assertThatThrownBy(transaction::commit).isInstanceOf(LockLostException.class);
  }

  @Test
  void aCommitThatTheStoreCannotConfirmNeedsAThirdOfTheLease() throws Throwable {
    ManualTransaction early = new ManualTransaction();
    fixture.callIn(early, fixture.method(String.class, "name: a"), "7", () -> "done");
    fixture.watchdog = "3s";
    ManualTransaction late = new ManualTransaction();
    fixture.callIn(late, fixture.method(String.class, "name: b"), "7", () -> "done");
    fixture.store.down = true;

    early.commit();
    Thread.sleep(2000);

    assertThatThrownBy(late::commit).isInstanceOf(LockLostException.class);
  }

  @Test
  void anUnansweredCommitKeepsItsLockForAThirdOfTheLease() throws Throwable {
    fixture.watchdog = "3s";
    ManualTransaction transaction = new ManualTransaction();
    fixture.callIn(transaction, fixture.method(String.class, "name: a"), "7", () -> "done");
    long start = System.nanoTime();

    transaction.listener().commitUnanswered();
    transaction.rollBack();

    await().atMost(Duration.ofSeconds(50)).until(fixture.locks::isIdle);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(1));
    assertThat(fixture.storedKeys()).isEmpty();
  }

  /** A transaction that the test ends by hand. */
  private static final class ManualTransaction implements Transaction {
    private TransactionListener listener;

    @Override
    public TransactionListener listener() {
      return listener;
    }

    @Override
    public boolean addListener(TransactionListener joining) {
      listener = joining;
      return true;
    }

    @Override
    public String origin() {
      return "a test's transaction";
    }

    void commit() {
      listener.await(listener.confirmLocks());
      listener.throwIfCommitRefused();
      listener.await(listener.ended(true));
    }

    void rollBack() {
      listener.await(listener.ended(false));
    }
  }
}
