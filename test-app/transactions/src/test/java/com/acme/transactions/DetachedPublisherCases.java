package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** A publisher that the application keeps across a detach, which comes between the two tests. */
class DetachedPublisherCases extends LockCases {
  private static Mono<String> kept;

  @Test
  void isLockedBeforeTheDetach() {
    kept = new PublisherCases.PublisherService().mono(id, () -> Mono.just("held: " + isHeld()));
    assertThat(kept.block()).isEqualTo("held: true");
  }

  @Test
  void runsUnlockedAfterTheDetach() {
    assertThat(kept.block()).isEqualTo("held: false");
  }
}
