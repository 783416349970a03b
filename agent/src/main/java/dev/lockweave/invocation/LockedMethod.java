package dev.lockweave.invocation;

import dev.lockweave.adoption.AspectBehavior;
import dev.lockweave.async.ResultKind;
import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.lock.InterceptionPoint;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockSpec.HeldUntil;
import dev.lockweave.rules.MethodPattern;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A selected method with its rules. Each call of it enters the agent here. */
public final class LockedMethod {
  private final TargetMethod target;
  private final List<BoundRule> rules;
  private final LockManager lockManager;
  private final StaleReadWarning staleReadWarning;

  /** The name by which callers know the method. A lambda's body has another. */
  private final String calledName;

  private final InterceptionPoint atBody;
  private final MethodBody body;
  private final ResultKind resultKind;

  /**
   * False if an interceptor may return before the body has begun, so that it cannot hold a lock.
   */
  private final boolean canLockAtInterceptor;

  LockedMethod(
      TargetMethod target,
      List<BoundRule> rules,
      LockManager lockManager,
      StaleReadWarning staleReadWarning) {
    this.target = target;
    this.rules = rules;
    this.lockManager = lockManager;
    this.staleReadWarning = staleReadWarning;
    this.calledName = rules.isEmpty() ? target.name : rules.get(0).calledName();
    this.atBody = InterceptionPoint.atBody(calledName, this);
    this.body = new DirectMethodBody(target);
    ResultKind declared = target.resultKind();
    boolean followsResult =
        declared != ResultKind.UNSUPPORTED
            && rules.stream().anyMatch(rule -> rule.spec().heldUntil != HeldUntil.METHOD_RETURNS);
    this.resultKind = followsResult ? declared : ResultKind.EAGER;
    this.canLockAtInterceptor = declared == ResultKind.EAGER || resultKind == ResultKind.PUBLISHER;
  }

  /**
   * Acquires the call's locks. If this throws, the body must not run and no lock is held.
   *
   * @return null if no rule applies, so that the body just runs
   */
  public @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args)
      throws Throwable {
    return enter(new Invocation(this, self, args, atBody, body, true));
  }

  private @Nullable InterceptedCall enter(Invocation invocation) throws Throwable {
    switch (resultKind) {
      case PUBLISHER:
        return PublisherCall.enter(invocation, lockManager);
      case SUSPENDING:
        return SuspendingCall.enter(invocation, lockManager);
      default:
        return LockedCall.enter(invocation, lockManager);
    }
  }

  /**
   * As {@link #enter}, for a call that is about to begin or join its transaction. The body then
   * re-enters these locks.
   *
   * @param joins whether the call becomes part of a transaction that is open already
   * @param rerunInterceptor passes the call through the interceptor once more
   */
  public @Nullable InterceptedCall enterAtTransaction(
      Object self, @Nullable Object[] args, boolean joins, MethodBody rerunInterceptor)
      throws Throwable {
    for (BoundRule rule : rules) {
      if (rule.awaitsAspect()) {
        // The call is locked at the aspect or at its body, and then until its transaction ends.
        return null;
      }
    }
    // Each call has a point of its own, because a bean can have two interceptors. A recursive call
    // is still noticed, when it reaches the body again.
    InterceptionPoint point = InterceptionPoint.atInterceptor(calledName, new Object());
    return canLockAtInterceptor
        ? enter(new Invocation(this, self, args, point, rerunInterceptor, joins))
        : null;
  }

  /**
   * Takes a call past the old aspect's {@code advice}. Its locks are acquired here, as the aspect's
   * were, so that a reload or a detach cannot leave the call with neither.
   *
   * @param inspection finds out what the aspect does, and is asked once
   * @param calledType the class or interface that declares the method, as the proxy has it
   * @return null, for the aspect to run, unless a rule that replaces it is enforced on this call
   */
  public @Nullable InterceptedCall enterAtAspect(
      MethodPattern advice,
      Supplier<AspectBehavior> inspection,
      Class<?> calledType,
      Object self,
      @Nullable Object[] args,
      MethodBody proceed)
      throws Throwable {
    for (BoundRule rule : rules) {
      if (rule.replaces(advice, inspection, calledType)
          && !rule.computeKeys(self, args).isEmpty()) {
        InterceptionPoint point = InterceptionPoint.atInterceptor(calledName, advice);
        Invocation invocation = new Invocation(this, self, args, point, proceed, true);
        // An aspect can proceed only once and at once, so a publisher is locked at its body alone.
        boolean locksHere = canLockAtInterceptor && resultKind != ResultKind.PUBLISHER;
        return new ReplacedAspectCall(invocation, locksHere ? enter(invocation) : null);
      }
    }
    return null;
  }

  TargetMethod target() {
    return target;
  }

  List<RuleKeys> computeKeys(@Nullable Object self, @Nullable Object[] args) {
    // Most calls of a rule with a false condition allocate nothing.
    List<RuleKeys> all = Collections.emptyList();
    for (BoundRule rule : rules) {
      List<String> keys = rule.computeKeys(self, args);
      if (!keys.isEmpty()) {
        all = all.isEmpty() ? new ArrayList<>(rules.size()) : all;
        all.add(new RuleKeys(rule, keys));
      }
    }
    return all;
  }

  StaleReadWarning staleReadWarning() {
    return staleReadWarning;
  }
}
