package dev.lockweave.invocation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a call waits for the store to answer its release. That answer is held back here. */
@Timeout(60)
class ReleaseWaitTest {
  private final CallFixture fixture = new CallFixture();

  @BeforeEach
  void holdBackReplies() {
    fixture.store.releaseRepliesAllowed = new CompletableFuture<>();
  }

  @AfterEach
  void close() {
    fixture.store.releaseRepliesAllowed.complete(null);
    fixture.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "type: exclusive | false",
        "type: exclusive | true",
        "type: fair | false",
        "type: read | false",
        "type: write | false",
        "type: semaphore, permits: 2 | false",
        "type: dedupe, window: 1h | false",
        "type: once, window: 1h | true"
      })
  void aCallReturnsAtOnceWhereNobodyCouldTell(String rule, boolean fails) {
    callOnNewThread(fixture.method(void.class, "name: a, " + rule), fails).join();
    assertThat(fixture.locks.isIdle()).as("the release is still on its way").isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "wait: 1999ms | false",
        "on-lost: throw | false",
        "on-lost: interrupt | false",
        "type: dedupe, window: 1h | true"
      })
  void aCallWaitsWhereSomebodyCould(String rule, boolean fails) {
    assertWaits(fixture.method(void.class, "name: a, " + rule), fails);
  }

  @Test
  void aCallWaitsForTheSakeOfAnotherRuleOfItsLock() {
    assertWaits(
        fixture.method(void.class, "name: a", "name: a, wait: 0s, when: id == 'other'"), false);
  }

  @Test
  void aJvmThatExitsWaitsForTheReleasesOnTheirWay() {
    callOnNewThread(fixture.method(void.class, "name: a"), false).join();
    CompletableFuture<?> exit =
        CompletableFuture.runAsync(fixture.locks::drainReleases, task -> new Thread(task).start());
    await().during(Duration.ofMillis(150)).until(() -> !exit.isDone());
    fixture.store.releaseRepliesAllowed.complete(null);
    exit.join();
  }

  @Test
  void everyCallWaitsOnceTheJvmIsExiting() {
    fixture.locks.drainReleases();
    assertWaits(fixture.method(void.class, "name: a"), false);
  }

  private void assertWaits(LockedMethod method, boolean fails) {
    CompletableFuture<?> call = callOnNewThread(method, fails);
    await()
        .during(Duration.ofMillis(150))
        .until(() -> fixture.store.acquires.get() == 1 && !call.isDone());
    fixture.store.releaseRepliesAllowed.complete(null);
    call.join();
  }

  private CompletableFuture<?> callOnNewThread(LockedMethod method, boolean fails) {
    RuntimeException failure = new IllegalStateException();
    Callable<?> body =
        fails
            ? () -> {
              throw failure;
            }
            : () -> null;
    return CompletableFuture.runAsync(
        () ->
            assertThat(catchThrowable(() -> fixture.call(method, "7", body)))
                .isSameAs(fails ? failure : null),
        task -> new Thread(task).start());
  }
}
