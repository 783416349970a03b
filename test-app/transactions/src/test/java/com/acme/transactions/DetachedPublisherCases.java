package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.DistributedLock;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** A publisher and a future that are kept across a detach, which comes between the two tests. */
class DetachedPublisherCases extends LockCases {
  private static Mono<String> kept;
  private static final CompletableFuture<String> ANSWER = new CompletableFuture<>();
  private static CompletableFuture<String> recordedStage;

  @DistributedLock(name = "k", key = "id", waitTime = "0")
  private static CompletableFuture<String> addStage(String id) {
    recordedStage = ANSWER.thenCompose(text -> CompletableFuture.supplyAsync(() -> text + "!"));
    return CompletableFuture.completedFuture("added");
  }

  @Test
  void isLockedBeforeTheDetach() {
    assertThat(addStage(id)).isCompletedWithValue("added");
    kept = new PublisherCases.PublisherService().mono(id, () -> Mono.just("held: " + isHeld()));
    assertThat(kept.block()).isEqualTo("held: true");
  }

  @Test
  void runsUnlockedAfterTheDetach() {
    assertThat(kept.block()).isEqualTo("held: false");
    ANSWER.complete("late");
    assertThat(recordedStage.join()).isEqualTo("late!");
  }
}
