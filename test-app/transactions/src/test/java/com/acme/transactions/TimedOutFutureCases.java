package com.acme.transactions;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.lockweave.DistributedLock;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Work that goes on behind a future after {@code orTimeout} or {@code completeOnTimeout}. */
class TimedOutFutureCases extends LockCases {
  private final ExecutorService pool = Executors.newSingleThreadExecutor();
  private final Semaphore started = new Semaphore(0);
  private final Semaphore mayEnd = new Semaphore(0);

  @AfterEach
  void stop() {
    mayEnd.release();
    pool.shutdown();
  }

  @DistributedLock(name = "k", key = "id", waitTime = "0")
  private CompletableFuture<String> locked(String id, Supplier<CompletionStage<String>> body) {
    return body.get().toCompletableFuture();
  }

  @DistributedLock(name = "k", key = "id", waitTime = "0")
  private <T> T untyped(String id, Supplier<T> body) {
    return body.get();
  }

  private String work() {
    started.release();
    mayEnd.acquireUninterruptibly();
    return "done";
  }

  /**
   * The time-out is set only once the work runs, since it would otherwise keep it from starting.
   */
  private CompletableFuture<String> running(CompletableFuture<String> work) {
    started.acquireUninterruptibly();
    return work;
  }

  private CompletableFuture<String> running() {
    return running(supplyAsync(this::work, pool));
  }

  private static CompletableFuture<String> limited(CompletableFuture<String> work) {
    return work.completeOnTimeout("late", 1, MILLISECONDS);
  }

  private void assertHeldUntilTheWorkEnds(CompletableFuture<String> result) {
    assertThat(result.join()).isEqualTo("late");
    assertThat(isHeld()).isTrue();
    await().during(Duration.ofMillis(150)).until(this::isHeld);
    mayEnd.release();
    awaitFree();
  }

  @Test
  void aDefaultValueDoesNotEndTheWork() {
    assertHeldUntilTheWorkEnds(locked(id, () -> limited(running())));
  }

  @Test
  void norDoesAHandledTimeOut() {
    assertHeldUntilTheWorkEnds(
        locked(id, () -> running().orTimeout(1, MILLISECONDS).exceptionally(failure -> "late")));
  }

  @Test
  void workThatALaterStageStartsIsFollowed() {
    CompletableFuture<String> first = new CompletableFuture<>();
    CompletableFuture<String> result =
        locked(id, () -> first.thenCompose(value -> limited(running())));
    first.complete("first");
    assertHeldUntilTheWorkEnds(result);
  }

  @Test
  void soIsEachInputOfAllOf() {
    assertHeldUntilTheWorkEnds(
        locked(id, () -> limited(CompletableFuture.allOf(running()).thenApply(none -> "done"))));
  }

  @Test
  void soIsWorkBehindAMinimalStage() {
    assertHeldUntilTheWorkEnds(
        locked(
            id,
            () ->
                limited(running(new CompletableFuture<String>().completeAsync(this::work, pool)))
                    .minimalCompletionStage()
                    .thenApply(value -> value)));
  }

  @Test
  void soIsTheWorkOfANestedCall() {
    assertHeldUntilTheWorkEnds(locked(id, () -> limited(locked(id + "-inner", this::running))));
  }

  @Test
  void soIsWorkBehindAnUndeclaredFutureOnceTheMethodHasReturnedOne() {
    untyped(id, () -> CompletableFuture.completedFuture("first"));
    assertHeldUntilTheWorkEnds(untyped(id, () -> limited(running())));
  }

  @Test
  void aQueuedTaskRunsUnderTheLock() {
    pool.execute(this::work);
    CompletableFuture<Boolean> heldInTask = new CompletableFuture<>();
    assertHeldUntilTheWorkEnds(
        locked(
            id,
            () ->
                limited(
                    supplyAsync(() -> heldInTask.complete(isHeld()), pool)
                        .thenApply(value -> "done"))));
    assertThat(heldInTask).isCompletedWithValue(true);
  }

  @Test
  void aQueuedTaskThatTheTimeOutHasCalledOffKeepsNoLock() {
    pool.execute(this::work);
    CompletableFuture<String> result =
        locked(id, () -> supplyAsync(this::work, pool).orTimeout(1, MILLISECONDS));
    assertThatThrownBy(result::join).hasCauseInstanceOf(TimeoutException.class);
    assertThat(isHeld()).isFalse();
  }

  @Test
  void aLateAnswerIsHandledUnderTheLock() {
    CompletableFuture<String> answer = new CompletableFuture<>();
    CompletableFuture<Boolean> heldInHandler = new CompletableFuture<>();
    CompletableFuture<String> result =
        locked(
            id,
            () ->
                limited(
                    answer.thenRun(() -> heldInHandler.complete(isHeld())).thenApply(none -> "")));
    assertThat(result.join()).isEqualTo("late");
    answer.complete("at last");
    assertThat(heldInHandler).isCompletedWithValue(true);
    awaitFree();
  }

  @DistributedLock(name = "k", key = "id", waitTime = "0")
  private CompletableFuture<String> completedByHand(String id) {
    CompletableFuture<String> result = new CompletableFuture<>();
    pool.execute(() -> result.complete(work()));
    return limited(running(result));
  }

  @Test
  void aLambdaOfTheMethodStandsForTheWorkOfAFutureThatIsCompletedByHand() {
    assertHeldUntilTheWorkEnds(completedByHand(id));
  }

  @Test
  void theStagesInsideALibraryKeepNoLockOnceItHasAnswered() throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
    try {
      HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
      HttpRequest request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.getAddress().getPort()))
              .build();
      Supplier<CompletionStage<String>> body =
          () ->
              client
                  .sendAsync(request, BodyHandlers.discarding())
                  .thenApply(response -> "status " + response.statusCode())
                  .orTimeout(1, HOURS);
      // The rule does not wait, so a lock that was left over would turn the next call away.
      for (int i = 0; i < 3; i++) {
        assertThat(locked(id, body).join()).isEqualTo("status 204");
      }
    } finally {
      server.stop(0);
    }
  }

  @Test
  void workThatEndsInTimeIsReleasedBeforeTheCallerSeesIt() {
    CompletableFuture<Boolean> held =
        locked(id, () -> running().orTimeout(1, HOURS)).thenApply(value -> isHeld());
    mayEnd.release();
    assertThat(held.join()).isFalse();
  }
}
