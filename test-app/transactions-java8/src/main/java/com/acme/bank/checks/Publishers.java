package com.acme.bank.checks;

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
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Methods that return a publisher. */
public class Publishers extends Traced {
  private final Feed feed = new Feed();
  private final AtomicInteger runs = new AtomicInteger();

  private Mono<String> body() {
    runs.incrementAndGet();
    step("body");
    return Mono.just("done");
  }

  public void theBodyRunsUnderTheLockOnceForEachSubscription() {
    Mono<String> mono = feed.mono(id, this::body).doOnNext(value -> step("seen"));
    step("assembled");
    assertThat(mono.block()).isEqualTo("done");
    assertThat(mono.block()).isEqualTo("done");
    assertSteps("assembled [body] seen [body] seen end");
  }

  public void aFluxHoldsTheLockUntilItsLastElement() {
    Flux<String> flux = feed.flux(id, Flux.just("a", "b").delayElements(Duration.ofMillis(1)));
    flux.doOnNext(this::step).doOnComplete(() -> step("complete")).blockLast();
    assertSteps("[a] [b] complete end");
  }

  public void anErrorOrAThrowReleasesTheLock() {
    ArithmeticException own = new ArithmeticException();
    assertThatThrownBy(feed.mono(id, () -> Mono.error(own))::block).isSameAs(own);
    assertThat(isHeld()).isFalse();
    Supplier<Mono<String>> throwing =
        () -> {
          throw own;
        };
    assertThatThrownBy(feed.mono(id, throwing)::block).isSameAs(own);
    assertThat(isHeld()).isFalse();
  }

  public void aCancelReleasesTheLock() {
    Disposable subscription = feed.flux(id, Flux.never()).subscribe();
    await().until(this::isHeld);
    subscription.dispose();
    awaitFree();
  }

  public void aCancelWhileTheBodyRunsWaitsForTheBody() {
    Semaphore go = new Semaphore(0);
    occupy();
    Supplier<Mono<String>> slow =
        () -> {
          runs.incrementAndGet();
          go.acquireUninterruptibly();
          return Mono.never();
        };
    Disposable subscription = feed.mono(id, slow).subscribe();
    loseLock();
    await().until(() -> runs.get() == 1);
    subscription.dispose();
    assertThat(feed.skipping(id, this::body).block()).isNull();
    go.release();
    awaitFree();
  }

  public void aWaitingSubscriberBlocksNoThreadAndACancelledOneNeverRuns() {
    occupy();
    Disposable cancelled = feed.mono(id, this::body).subscribe();
    CompletableFuture<String> waiting = feed.mono(id, this::body).toFuture();
    cancelled.dispose();
    assertThat(waiting).isNotDone();
    loseLock();
    assertThat(waiting.join()).isEqualTo("done");
    assertSteps("[body] end");
  }

  public void cancelsAtAnyMomentLeaveNothingHeld() {
    for (int i = 0; i < 300; i++) {
      Disposable subscription = feed.mono(id, Mono::never).subscribe();
      java.util.concurrent.locks.LockSupport.parkNanos(i * 3_000L);
      subscription.dispose();
    }
    assertThat(feed.mono(id, this::body).block()).isEqualTo("done");
    awaitFree();
  }

  public void subscriptionsBegunOnOneThreadExcludeEachOther() {
    assertThat(mostAtOnce(body -> feed.mono(id, body))).isEqualTo(1);
    assertThat(mostAtOnce(Mono::defer)).isGreaterThan(1);
  }

  private static int mostAtOnce(Function<Supplier<Mono<String>>, Mono<String>> call) {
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

  public void aNestedCallWithTheSameKeyReenters() {
    Mono<String> elsewhere = Mono.just("").publishOn(Schedulers.parallel());
    feed.mono(id, () -> elsewhere.flatMap(hop -> feed.skipping(id, this::body))).block();
    feed.mono(id, () -> Mono.just(feed.blocking(id, () -> body().block()))).block();
    feed.blocking(id, () -> feed.skipping(id, this::body).block());
    assertSteps("[body] [body] [body] end");
  }

  public void aSuperCallIsTheSameCallButASecondSubscriptionIsARepeat() {
    Feed decorated =
        new Feed() {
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

  public void aBusyLockGivesAnEmptyPublisherAValueOrAnError() {
    occupy();
    assertThat(feed.skipping(id, this::body).blockOptional()).isEmpty();
    assertThat(Feed.answering(id).collectList().block()).containsExactly("busy");
    assertThatThrownBy(feed.flux(id, Flux.just("a"))::blockLast)
        .isInstanceOf(LockBusyException.class);
    loseLock();
    assertThat(Feed.answering(id, "a", "b").collectList().block()).containsExactly("a", "b");
    assertThat(runs).hasValue(0);
  }

  public void aBadKeyIsAnErrorOfThePublisher() {
    Mono<String> mono = feed.mono(null, this::body);
    assertThatThrownBy(mono::block).isInstanceOf(LockKeyException.class);
  }

  public void aLossFailsThePublisherIfTheRuleSaysSo() {
    assertThatThrownBy(feed.strict(id, Mono.fromRunnable(this::loseLock))::block)
        .isInstanceOf(LockLostException.class);
  }

  public void anOutageLockIsTakenWithoutBlockingToo() {
    assertThat(mostAtOnce(body -> feed.local(id, body))).isEqualTo(1);
  }

  public void anObservedBodyRunsWhenItAlwaysDid() {
    Sinks.One<String> first = Sinks.one();
    CompletableFuture<String> overlapped = feed.observed(id, first::asMono).toFuture();
    Mono<String> mono = feed.observed(id, this::body);
    step("assembled");
    assertThat(mono.toFuture()).isCompletedWithValue("done");
    first.tryEmitValue("first");
    assertThat(overlapped).isCompletedWithValue("first");
    assertSteps("body assembled end");
  }

  public void aPublisherWhoseEndCannotBeSeenIsRefusedUnlessReleasedOnReturn() {
    assertThatThrownBy(() -> feed.other(id, this::body))
        .isInstanceOf(LockException.class)
        .hasMessageContainingAll("org.reactivestreams.Publisher", "release: on-return");
    feed.otherOnReturn(id, this::body);
    assertSteps("[body] end");
  }

  static class Feed {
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
    private static Flux<String> answering(String id, String... values) {
      return Flux.just(values);
    }

    @DistributedLock(name = "k", key = "id", onLost = "throw")
    Mono<String> strict(String id, Mono<String> work) {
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
    Publisher<String> other(String id, Supplier<Mono<String>> body) {
      return body.get();
    }

    @DistributedLock(name = "k", key = "id", release = "on-return")
    Publisher<String> otherOnReturn(String id, Supplier<Mono<String>> body) {
      return body.get();
    }
  }
}
