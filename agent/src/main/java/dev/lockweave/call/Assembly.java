package dev.lockweave.call;

import dev.lockweave.scope.Reactor;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A call of a method that returns a Mono or a Flux. Its body may do the work before it returns, so
 * the body is put off too: it runs for each subscription, once that has the locks.
 */
final class Assembly implements Call {
  private final Arrival arrival;
  private final Reactor reactor;
  private final List<Need> needs;

  private Assembly(Arrival arrival, Reactor reactor, List<Need> needs) {
    this.arrival = arrival;
    this.reactor = reactor;
    this.needs = needs;
  }

  /** Works out the keys now, while the caller's thread can still tell who the user is. */
  static @Nullable Call of(Arrival arrival) {
    Reactor reactor = Reactor.of(arrival.site.target.returnType());
    try {
      List<Need> needs = arrival.site.needs(arrival);
      return needs.isEmpty() ? null : new Assembly(arrival, reactor, needs);
    } catch (RuntimeException noKey) {
      return new SkippedCall(reactor.error(noKey));
    }
  }

  /** To observe is to change nothing, not even the time at which the body runs. */
  @Override
  public boolean skipsBody() {
    return !Need.areObserved(needs);
  }

  @Override
  public @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown) {
    if (!skipsBody() && (thrown != null || result == null)) {
      return result;
    }
    Body body = skipsBody() ? arrival.body : (self, args) -> result;
    return reactor.onSubscription(
        context -> {
          // A publisher can outlive the agent.
          List<Need> fresh =
              arrival.site.sites.locks.isClosed()
                  ? Collections.emptyList()
                  : needs.stream().map(Need::afresh).collect(Collectors.toList());
          return new Subscription(new LockedCall(arrival, fresh), body, reactor, context);
        });
  }
}
