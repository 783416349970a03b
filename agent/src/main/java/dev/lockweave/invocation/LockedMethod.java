package dev.lockweave.invocation;

import dev.lockweave.async.ResultKind;
import dev.lockweave.lock.CallOutcome;
import dev.lockweave.lock.FutureWaits;
import dev.lockweave.lock.InterceptionPoint;
import dev.lockweave.lock.LockOwner;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.ReleaseMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** A selected method with its rules: where a call enters the agent. */
public final class LockedMethod {
  final LockedMethodFactory sites;
  final TargetMethod target;
  final ResultKind completion;

  /** Vetoes of a commit that Spring throws in place of the body's exception, their cause. */
  final Set<Throwable> vetoes =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private final List<BoundRule> guards;
  private final InterceptionPoint atBody;
  private final MethodBody body;
  private final boolean isInterceptable;

  LockedMethod(LockedMethodFactory sites, TargetMethod target, List<BoundRule> guards) {
    this.sites = sites;
    this.target = target;
    this.guards = guards;
    this.atBody = new InterceptionPoint(target.name, this);
    this.body = new DirectMethodBody(target);
    ResultKind own = target.completion();
    boolean follows =
        own != ResultKind.UNSEEN
            && guards.stream().anyMatch(guard -> guard.rule.release == ReleaseMode.ON_COMPLETION);
    this.completion = follows ? own : ResultKind.RETURN;
    // For the rest, the interceptor may return before the body has begun.
    this.isInterceptable = follows || own == ResultKind.RETURN || own == ResultKind.FUTURE;
  }

  /**
   * Takes the call's locks. If this throws, the body must not run and no lock is held.
   *
   * @return null if no rule applies, so that the body just runs
   */
  public @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args)
      throws Throwable {
    return enter(new Invocation(this, self, args, atBody, body, Invocation.Way.BODY));
  }

  /**
   * As {@link #enter}, for a call that is about to begin or join its transaction. The body then
   * re-enters these locks.
   *
   * @param joins whether the call becomes part of a transaction that is open already
   * @param again passes the call through the interceptor once more
   */
  public @Nullable InterceptedCall intercept(
      Object self, @Nullable Object[] args, boolean joins, MethodBody again) throws Throwable {
    Invocation.Way way = joins ? Invocation.Way.JOINING : Invocation.Way.APART;
    // A place of its own each time: a bean can have two interceptors, and the body tells a repeat.
    InterceptionPoint passage = InterceptionPoint.before(target.name, again);
    return isInterceptable ? enter(new Invocation(this, self, args, passage, again, way)) : null;
  }

  /**
   * Takes a call past the old aspect's {@code advice}. Its locks are taken here, as the aspect's
   * were, so that a reload or detach cannot leave the call with neither.
   *
   * @return null, for the aspect to run, unless a rule that replaces it enforces this call
   */
  public @Nullable InterceptedCall replace(
      MethodPattern advice, Object self, @Nullable Object[] args, MethodBody proceed)
      throws Throwable {
    for (BoundRule guard : guards) {
      if (!guard.isObserved()
          && advice.equals(guard.rule.replaces)
          && !guard.keys(self, args).isEmpty()) {
        InterceptionPoint atAdvice = InterceptionPoint.before(target.name, advice);
        Invocation arrival =
            new Invocation(this, self, args, atAdvice, proceed, Invocation.Way.JOINING);
        // A join point proceeds once and now, so a publisher is locked at the body alone.
        boolean locksHere = isInterceptable && completion != ResultKind.PUBLISHER;
        return new ReplacedAspectCall(arrival, locksHere ? enter(arrival) : null);
      }
    }
    return null;
  }

  private @Nullable InterceptedCall enter(Invocation arrival) throws Throwable {
    if (completion == ResultKind.PUBLISHER) {
      return LockedSubscription.isInvited(arrival) ? null : PublisherCall.of(arrival);
    }
    List<Need> needs = needs(arrival);
    if (needs.isEmpty()) {
      return null;
    }
    List<TransactionLocks> ledgers =
        arrival.joins() ? TransactionLocks.ofThread() : Collections.emptyList();
    LockedCall call = new LockedCall(arrival, needs);
    try {
      call.take(TransactionLocks.around(LockOwner.current(), ledgers));
      call.begin(ledgers);
      return call;
    } catch (Busy busy) {
      FutureWaits.until(call.end(CallOutcome.NEVER_RAN));
      return new SkippedCall(busy.answer(arrival.self, arrival.args));
    } catch (Throwable failure) {
      FutureWaits.until(call.end(CallOutcome.NEVER_RAN));
      throw failure;
    }
  }

  /** Every key first: a call that has a bad one should not wait for, or use up, any lock. */
  List<Need> needs(Invocation arrival) {
    List<Need> needs = Collections.emptyList();
    for (BoundRule guard : guards) {
      List<String> keys = guard.keys(arrival.self, arrival.args);
      if (!keys.isEmpty()) {
        needs = needs.isEmpty() ? new ArrayList<>(guards.size()) : needs;
        needs.add(new Need(guard, keys));
      }
    }
    return needs;
  }
}
