package dev.lockweave.call;

import dev.lockweave.hold.Caller;
import dev.lockweave.hold.Ending;
import dev.lockweave.hold.Passage;
import dev.lockweave.hold.Pause;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.Release;
import dev.lockweave.scope.Completion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** A selected method with its rules: where a call enters the agent. */
public final class Site {
  final Sites sites;
  final Target target;
  final Completion completion;

  /** Vetoes of a commit that Spring throws in place of the body's exception, their cause. */
  final Set<Throwable> vetoes =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private final List<Guard> guards;
  private final Passage atBody;
  private final Body body;
  private final boolean isInterceptable;

  Site(Sites sites, Target target, List<Guard> guards) {
    this.sites = sites;
    this.target = target;
    this.guards = guards;
    this.atBody = new Passage(target.name, this);
    this.body = new OwnBody(target);
    Completion own = target.completion();
    boolean follows =
        own != Completion.UNSEEN
            && guards.stream().anyMatch(guard -> guard.rule.release == Release.ON_COMPLETION);
    this.completion = follows ? own : Completion.RETURN;
    // For the rest, the interceptor may return before the body has begun.
    this.isInterceptable = follows || own == Completion.RETURN || own == Completion.FUTURE;
  }

  /**
   * Takes the call's locks. If this throws, the body must not run and no lock is held.
   *
   * @return null if no rule applies, so that the body just runs
   */
  public @Nullable Call enter(@Nullable Object self, @Nullable Object[] args) throws Throwable {
    return enter(new Arrival(this, self, args, atBody, body, Arrival.Way.BODY));
  }

  /**
   * As {@link #enter}, for a call that is about to begin or join its transaction. The body then
   * re-enters these locks.
   *
   * @param joins whether the call becomes part of a transaction that is open already
   * @param again passes the call through the interceptor once more
   */
  public @Nullable Call intercept(Object self, @Nullable Object[] args, boolean joins, Body again)
      throws Throwable {
    Arrival.Way way = joins ? Arrival.Way.JOINING : Arrival.Way.APART;
    // A place of its own each time: a bean can have two interceptors, and the body tells a repeat.
    Passage passage = Passage.before(target.name, again);
    return isInterceptable ? enter(new Arrival(this, self, args, passage, again, way)) : null;
  }

  /**
   * Takes a call past the old aspect's {@code advice}. Its locks are taken here, as the aspect's
   * were, so that a reload or detach cannot leave the call with neither.
   *
   * @return null, for the aspect to run, unless a rule that replaces it enforces this call
   */
  public @Nullable Call replace(
      MethodPattern advice, Object self, @Nullable Object[] args, Body proceed) throws Throwable {
    for (Guard guard : guards) {
      if (!guard.isObserved()
          && advice.equals(guard.rule.replaces)
          && !guard.keys(self, args).isEmpty()) {
        Passage atAdvice = Passage.before(target.name, advice);
        Arrival arrival = new Arrival(this, self, args, atAdvice, proceed, Arrival.Way.JOINING);
        // A join point proceeds once and now, so a publisher is locked at the body alone.
        boolean locksHere = isInterceptable && completion != Completion.PUBLISHER;
        return new Bypass(arrival, locksHere ? enter(arrival) : null);
      }
    }
    return null;
  }

  private @Nullable Call enter(Arrival arrival) throws Throwable {
    if (completion == Completion.PUBLISHER) {
      return Subscription.isInvited(arrival) ? null : Assembly.of(arrival);
    }
    List<Need> needs = needs(arrival);
    if (needs.isEmpty()) {
      return null;
    }
    List<Ledger> ledgers = arrival.joins() ? Ledger.ofThread() : Collections.emptyList();
    LockedCall call = new LockedCall(arrival, needs);
    try {
      call.take(Ledger.around(Caller.current(), ledgers));
      call.begin(ledgers);
      return call;
    } catch (Busy busy) {
      Pause.until(call.end(Ending.NEVER_RAN));
      return new SkippedCall(busy.answer(arrival.self, arrival.args));
    } catch (Throwable failure) {
      Pause.until(call.end(Ending.NEVER_RAN));
      throw failure;
    }
  }

  /** Every key first: a call that has a bad one should not wait for, or use up, any lock. */
  List<Need> needs(Arrival arrival) {
    List<Need> needs = Collections.emptyList();
    for (Guard guard : guards) {
      List<String> keys = guard.keys(arrival.self, arrival.args);
      if (!keys.isEmpty()) {
        needs = needs.isEmpty() ? new ArrayList<>(guards.size()) : needs;
        needs.add(new Need(guard, keys));
      }
    }
    return needs;
  }
}
