package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lockweave.DistributedLock;
import dev.lockweave.LockBusyException;
import dev.lockweave.LockException;
import dev.lockweave.LockKeyException;
import dev.lockweave.LockLostException;
import dev.lockweave.PreventRepeat;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Methods that return a publisher. */
class PublisherCases extends StepTracingCases {
  private final PublisherService service = new PublisherService();
  private final AtomicInteger runs = new AtomicInteger();

  private Mono<String> body() {
    runs.incrementAndGet();
    step("body");
    return Mono.just("done");
  }

  @Test
  void theBodyRunsUnderTheLockOnceForEachSubscription() {
    Mono<String> mono = service.mono(id, this::body).doOnNext(value -> step("seen"));
    step("assembled");
    assertThat(mono.block()).isEqualTo("done");
    assertThat(mono.block()).isEqualTo("done");
    assertSteps("assembled [body] seen [body] seen end");
  }

  @Test
  void aFluxHoldsTheLockUntilItsLastElement() {
    Flux<String> flux = service.flux(id, Flux.just("a", "b").delayElements(Duration.ofMillis(1)));
    flux.doOnNext(this::step).doOnComplete(() -> step("complete")).blockLast();
    assertSteps("[a] [b] complete end");
  }

  @Test
  void anErrorOrAThrowReleasesTheLock() {
    ArithmeticException own = new ArithmeticException();
    assertThatThrownBy(service.mono(id, () -> Mono.error(own))::block).isSameAs(own);
    assertThat(isHeld()).isFalse();
    Supplier<Mono<String>> throwing =
        () -> {
          throw own;
        };
    assertThatThrownBy(service.mono(id, throwing)::block).isSameAs(own);
    assertThat(isHeld()).isFalse();
  }

  @Test
  void workThatWasCancelledWhileItsBodyRanNeverStarts() {
    Semaphore inBody = new Semaphore(0);
    Semaphore mayReturn = new Semaphore(0);
    Supplier<Mono<String>> slowBody =
        () -> {
          inBody.release();
          mayReturn.acquireUninterruptibly();
          return Mono.defer(this::body);
        };
    Disposable subscription =
        service.mono(id, slowBody).subscribeOn(Schedulers.boundedElastic()).subscribe();
    inBody.acquireUninterruptibly();
    subscription.dispose();
    mayReturn.release();
    awaitFree();
    await().during(Duration.ofMillis(100)).until(() -> runs.get() == 0);
  }

  @Test
  void aCancelReleasesTheLock() {
    Disposable subscription = service.flux(id, Flux.never()).subscribe();
    await().until(this::isHeld);
    subscription.dispose();
    awaitFree();
  }

  @Test
  void aCancelWhileTheBodyRunsWaitsForTheBody() {
    Semaphore proceed = new Semaphore(0);
    holdAsAnotherNode();
    Supplier<Mono<String>> slow =
        () -> {
          runs.incrementAndGet();
          proceed.acquireUninterruptibly();
          return Mono.never();
        };
    Disposable subscription = service.mono(id, slow).subscribe();
    deleteLock();
    await().until(() -> runs.get() == 1);
    subscription.dispose();
    assertThat(service.skipping(id, this::body).block()).isNull();
    proceed.release();
    awaitFree();
  }

  @Test
  void aWaitingSubscriberBlocksNoThreadAndACancelledOneNeverRuns() {
    holdAsAnotherNode();
    Disposable cancelled = service.mono(id, this::body).subscribe();
    CompletableFuture<String> waiting = service.mono(id, this::body).toFuture();
    cancelled.dispose();
    assertThat(waiting).isNotDone();
    deleteLock();
    assertThat(waiting.join()).isEqualTo("done");
    assertSteps("[body] end");
  }

  @Test
  void cancelsAtAnyMomentLeaveNothingHeld() {
    for (int i = 0; i < 300; i++) {
      Disposable subscription = service.mono(id, Mono::never).subscribe();
      java.util.concurrent.locks.LockSupport.parkNanos(i * 3_000L);
      subscription.dispose();
    }
    assertThat(service.mono(id, this::body).block()).isEqualTo("done");
    awaitFree();
  }

  @Test
  void subscriptionsBegunOnOneThreadExcludeEachOther() {
    assertThat(maxConcurrency(body -> service.mono(id, body))).isEqualTo(1);
    assertThat(maxConcurrency(Mono::defer)).isGreaterThan(1);
  }

  private static int maxConcurrency(Function<Supplier<Mono<String>>, Mono<String>> call) {
    AtomicInteger inside = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    Supplier<Mono<String>> body =
        () -> {
          most.accumulateAndGet(inside.incrementAndGet(), Math::max);
          return Mono.delay(Duration.ofMillis(1)).map(tick -> "" + inside.decrementAndGet());
        };
    Flux.range(0, 200).flatMap(i -> call.apply(body)).blockLast();
    return most.get();
  }

  @Test
  void aNestedCallWithTheSameKeyReenters() {
    Mono<String> elsewhere = Mono.just("").publishOn(Schedulers.parallel());
    service.mono(id, () -> elsewhere.flatMap(hop -> service.skipping(id, this::body))).block();
    service.mono(id, () -> Mono.just(service.blocking(id, () -> body().block()))).block();
    service.blocking(id, () -> service.skipping(id, this::body).block());
    assertSteps("[body] [body] [body] end");
  }

  @Test
  void aSuperCallIsTheSameCallButASecondSubscriptionIsARepeat() {
    PublisherService decorated =
        new PublisherService() {
          @Override
          Mono<String> order(String id, Mono<String> work) {
            return super.order(id, work).map(value -> value + "!");
          }
        };
    assertThatThrownBy(decorated.order(id, Mono.error(new ArithmeticException()))::block)
        .isInstanceOf(ArithmeticException.class);
    Mono<String> order = decorated.order(id, Mono.just("done"));
    assertThat(order.block()).isEqualTo("done!");
    assertThatThrownBy(order::block).isInstanceOf(LockBusyException.class);
  }

  @Test
  void aBusyLockGivesAnEmptyPublisherAValueOrAnError() {
    holdAsAnotherNode();
    assertThat(service.skipping(id, this::body).blockOptional()).isEmpty();
    assertThat(PublisherService.returningOnBusy(id).collectList().block()).containsExactly("busy");
    assertThatThrownBy(service.flux(id, Flux.just("a"))::blockLast)
        .isInstanceOf(LockBusyException.class);
    deleteLock();
    assertThat(PublisherService.returningOnBusy(id, "a", "b").collectList().block())
        .containsExactly("a", "b");
    assertThat(runs).hasValue(0);
  }

  @Test
  void aBadKeyIsAnErrorOfThePublisher() {
    Mono<String> mono = service.mono(null, this::body);
    assertThatThrownBy(mono::block).isInstanceOf(LockKeyException.class);
  }

  @Test
  void aLossFailsThePublisherIfTheRuleSaysSo() {
    assertThatThrownBy(service.throwingOnLoss(id, Mono.fromRunnable(this::deleteLock))::block)
        .isInstanceOf(LockLostException.class);
  }

  @Test
  void anOutageLockIsTakenWithoutBlockingToo() {
    assertThat(maxConcurrency(body -> service.local(id, body))).isEqualTo(1);
  }

  @Test
  void anObservedBodyRunsWhenItAlwaysDid() {
    Sinks.One<String> first = Sinks.one();
    CompletableFuture<String> overlapped = service.observed(id, first::asMono).toFuture();
    Mono<String> mono = service.observed(id, this::body);
    step("assembled");
    assertThat(mono.toFuture()).isCompletedWithValue("done");
    first.tryEmitValue("first");
    assertThat(overlapped).isCompletedWithValue("first");
    assertSteps("body assembled end");
  }

  @Test
  void anUndeclaredMonoKeepsTheLockOfItsBodyForItsFirstSubscription() {
    Mono<String> work = Mono.just("done").doOnNext(value -> step("work"));
    Mono<String> mono =
        (Mono<String>)
            service.plainPublisher(
                id,
                () -> {
                  step("body");
                  return work;
                });
    step("returned");
    mono.block();
    step("between");
    mono.block();
    assertSteps("[body] [returned] [work] between [work] end");
  }

  @Test
  void aPublisherNestedInAnUndeclaredOneReenters() {
    Publisher<String> outer =
        service.plainPublisher(id, () -> Flux.defer(() -> service.flux(id, Flux.just("inner"))));
    assertThat(Flux.from(outer).blockLast()).isEqualTo("inner");
  }

  @Test
  void aPublisherWhoseEndCannotBeSeenIsNeverHandedOut() {
    Publisher<String> foreign = subscriber -> step("unlocked");
    assertThatThrownBy(() -> service.plainPublisher(id, () -> foreign))
        .isInstanceOf(LockException.class)
        .hasMessageContaining("cannot see when its work ends")
        .hasMessageNotContaining("on-return");
    assertThat(service.plainPublisherOnReturn(id, () -> foreign)).isSameAs(foreign);
    assertSteps("end");
  }

  static class PublisherService {
    @DistributedLock(name = "k", key = "id", waitTime = "60s")
    Mono<String> mono(String id, Supplier<Mono<String>> body) {
      return body.get();
    }

    @DistributedLock(name = "k", key = "id", waitTime = "0")
    Flux<String> flux(String id, Flux<String> work) {
      return work;
    }

    @DistributedLock(name = "k", key = "id", waitTime = "0", onBusy = "skip")
    Mono<String> skipping(String id, Supplier<Mono<String>> body) {
      return body.get();
    }

    @DistributedLock(name = "k", key = "id", waitTime = "0", onBusy = "return: 'busy'")
    private static Flux<String> returningOnBusy(String id, String... values) {
      return Flux.just(values);
    }

    @DistributedLock(name = "k", key = "id", onLost = "throw")
    Mono<String> throwingOnLoss(String id, Mono<String> work) {
      return work;
    }

    @DistributedLock(name = "k", key = "id", waitTime = "60s", onOutage = "local")
    Mono<String> local(String id, Supplier<Mono<String>> body) {
      return body.get();
    }

    @DistributedLock(name = "k", key = "id", mode = "observe")
    Mono<String> observed(String id, Supplier<Mono<String>> body) {
      return body.get();
    }

    @PreventRepeat(name = "order", key = "id", window = "1h")
    Mono<String> order(String id, Mono<String> work) {
      return work;
    }

    @DistributedLock(name = "k", key = "id", waitTime = "0")
    String blocking(String id, Supplier<String> body) {
      return body.get();
    }

    @DistributedLock(name = "k", key = "id")
    Publisher<String> plainPublisher(String id, Supplier<Publisher<String>> body) {
      return body.get();
    }

    @DistributedLock(name = "k", key = "id", release = "on-return")
    Publisher<String> plainPublisherOnReturn(String id, Supplier<Publisher<String>> body) {
      return body.get();
    }
  }
}
