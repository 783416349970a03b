package dev.lockweave.invocation;

import dev.lockweave.async.ReactorPublishers;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A call of a method that returns a Mono or a Flux. Its body may do the work before it returns, so
 * the body is put off too: it runs for each subscription, once that has the locks.
 */
final class PublisherCall implements InterceptedCall {
  private final Invocation arrival;
  private final ReactorPublishers reactor;
  private final List<Need> needs;

  private PublisherCall(Invocation arrival, ReactorPublishers reactor, List<Need> needs) {
    this.arrival = arrival;
    this.reactor = reactor;
    this.needs = needs;
  }

  /** Works out the keys now, while the caller's thread can still tell who the user is. */
  static @Nullable InterceptedCall of(Invocation arrival) {
    ReactorPublishers reactor = ReactorPublishers.of(arrival.site.target.returnType());
    try {
      List<Need> needs = arrival.site.needs(arrival);
      return needs.isEmpty() ? null : new PublisherCall(arrival, reactor, needs);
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
    MethodBody body = skipsBody() ? arrival.body : (self, args) -> result;
    return reactor.onSubscription(
        context -> {
          // A publisher can outlive the agent.
          List<Need> fresh =
              arrival.site.sites.locks.isClosed()
                  ? Collections.emptyList()
                  : needs.stream().map(Need::afresh).collect(Collectors.toList());
          return new LockedSubscription(new LockedCall(arrival, fresh), body, reactor, context);
        });
  }
}
