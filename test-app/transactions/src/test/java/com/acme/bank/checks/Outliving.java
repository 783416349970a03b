package com.acme.bank.checks;

import static org.assertj.core.api.Assertions.assertThat;

import reactor.core.publisher.Mono;

/** A publisher that the application keeps from before a detach until after it. */
public class Outliving extends Checks {
  private static Mono<String> kept;

  public void before() {
    kept = new Publishers.Feed().mono(id, () -> Mono.just("held: " + isHeld()));
    assertThat(kept.block()).isEqualTo("held: true");
  }

  public void after() {
    assertThat(kept.block()).isEqualTo("held: false");
  }
}
