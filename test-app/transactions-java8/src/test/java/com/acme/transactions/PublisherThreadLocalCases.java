package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.DistributedLock;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import reactor.core.publisher.Mono;

/** What the code of a publisher finds in thread locals, after the agent has moved it. */
class PublisherThreadLocalCases extends LockCases {
  private static final ThreadLocal<Object> CONTEXT = new ThreadLocal<>();

  static final class Session {
    String tenant;
    final List<String> roles = new ArrayList<>();
  }

  @AfterEach
  void clear() {
    CONTEXT.remove();
    MDC.clear();
    LocaleContextHolder.resetLocaleContext();
    SecurityContextHolder.clearContext();
  }

  @DistributedLock(name = "k", key = "id", waitTime = "60s")
  private Mono<String> locked(String id, Supplier<Mono<String>> body) {
    return body.get();
  }

  /** The lock is busy at first, so that the rest is sure to run on another thread. */
  private String resultAfterAWait(Mono<String> mono) {
    awaitFree();
    holdAsAnotherNode();
    CompletableFuture<String> result = mono.toFuture();
    deleteLock();
    return result.join();
  }

  private Mono<String> contextSeenByBody() {
    return locked(id, () -> Mono.just(String.valueOf(CONTEXT.get())));
  }

  @Test
  void theBodyHasTheTenantTheUserTheLocaleAndTheMdcOfTheCall() {
    CONTEXT.set("acme");
    MDC.put("trace", "t1");
    LocaleContextHolder.setLocale(Locale.KOREAN);
    SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("ann", ""));
    Mono<String> mono =
        locked(
            id,
            () ->
                Mono.just(
                    String.join(
                        " ",
                        String.valueOf(CONTEXT.get()),
                        MDC.get("trace"),
                        LocaleContextHolder.getLocale().toString(),
                        SecurityContextHolder.getContext().getAuthentication().getName())));
    clear();

    assertThat(resultAfterAWait(mono)).isEqualTo("acme t1 ko ann");
  }

  @Test
  void theOperatorsInsideAndAfterItHaveThoseOfTheSubscriber() {
    Mono<String> mono =
        locked(id, () -> Mono.fromCallable(() -> "inside " + CONTEXT.get()))
            .map(inside -> inside + ", after " + CONTEXT.get());
    CONTEXT.set("acme");

    assertThat(resultAfterAWait(mono)).isEqualTo("inside acme, after acme");
  }

  @Test
  void aBeanThatTheCallerReusesIsSeenAsItWasAtTheCall() {
    Session session = new Session();
    session.tenant = "first";
    session.roles.add("admin");
    CONTEXT.set(session);
    Mono<String> mono =
        locked(
            id,
            () -> Mono.just(((Session) CONTEXT.get()).tenant + ((Session) CONTEXT.get()).roles));
    session.tenant = "second";
    session.roles.clear();

    assertThat(resultAfterAWait(mono)).isEqualTo("first[admin]");
  }

  @Test
  void aBufferOrAFlagStaysWithItsThread() {
    for (Object confined : new Object[] {new StringBuilder("buffer"), true}) {
      CONTEXT.set(confined);
      Mono<String> mono = contextSeenByBody();
      CONTEXT.remove();
      assertThat(resultAfterAWait(mono)).isEqualTo("null");
    }
  }

  @Test
  void aLaterCallOnTheAgentsThreadsFindsNothingLeft() {
    for (int i = 0; i < 20; i++) {
      CONTEXT.set("acme");
      MDC.put("trace", "t1");
      assertThat(contextSeenByBody().block()).isEqualTo("acme");
      clear();
      assertThat(locked(id, () -> Mono.just(CONTEXT.get() + " " + MDC.get("trace"))).block())
          .isEqualTo("null null");
    }
  }
}
