package dev.lockweave.invocation;

import dev.lockweave.adoption.AspectBehavior;
import dev.lockweave.adoption.ReplacedAspect;
import dev.lockweave.expression.BoundExpression;
import dev.lockweave.expression.KeyGenerator;
import dev.lockweave.expression.MethodSignature;
import dev.lockweave.host.Log;
import dev.lockweave.host.LogThrottle;
import dev.lockweave.http.ProblemResponse;
import dev.lockweave.key.KeyException;
import dev.lockweave.lock.LockRefusedException;
import dev.lockweave.lock.LockSpec;
import dev.lockweave.lock.LockWait;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.OnBusy;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.Settings;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One rule, bound to one method: it computes a call's keys, and says why a call got no lock. */
final class BoundRule {
  private final Rule rule;
  private final TargetMethod target;
  private final ArgumentLayout layout;
  private final LockMetrics metrics;
  private final LockSpec spec;
  private final Locker locker;
  private final @Nullable BoundExpression condition;
  private final KeyGenerator keyGenerator;
  private final BusyPolicy busyPolicy;
  private final @Nullable ReplacedAspect replacedAspect;
  private final @Nullable String unsupportedResult;
  private final LogThrottle keyErrors = new LogThrottle(Duration.ofMinutes(1));

  BoundRule(
      RuleMatch match,
      TargetMethod target,
      Settings settings,
      LockMetrics metrics,
      LockSpec spec,
      Locker locker) {
    this.rule = match.rule;
    this.target = target;
    this.layout = match.layout;
    this.metrics = metrics;
    this.spec = spec;
    this.locker = locker;
    MethodSignature signature =
        new MethodSignature(
            target.sourceType,
            match.argumentNames,
            layout.count,
            !layout.hasReceiver(),
            settings.user);
    this.condition = rule.when == null ? null : rule.when.bind(signature);
    this.keyGenerator = keyGenerator(settings.keyPrefix(rule), signature);
    this.busyPolicy = new BusyPolicy(rule, target, signature, layout, metrics);
    this.replacedAspect =
        rule.replaces == null ? null : ReplacedAspect.of(rule.replaces, target.type);
    this.unsupportedResult =
        target
            .whyResultIsUnsupported(rule)
            .map(why -> "Rule '" + rule.name + "': " + why + ".")
            .orElse(null);
    if (unsupportedResult != null) {
      Log.error(unsupportedResult);
    }
  }

  private KeyGenerator keyGenerator(String prefix, MethodSignature signature) {
    if (!rule.each.isEmpty()) {
      return KeyGenerator.each(prefix, rule.each, signature);
    }
    return rule.digestsArguments()
        ? KeyGenerator.digest(prefix, layout.methodName, signature)
        : KeyGenerator.parts(prefix, rule.key, signature);
  }

  String calledName() {
    return layout.methodName;
  }

  LockSpec spec() {
    return spec;
  }

  /** Whether the rule is enforced in place of this advice of an old aspect. */
  boolean replaces(MethodPattern advice, Supplier<AspectBehavior> inspection, Class<?> calledType) {
    return replacedAspect != null
        && advice.equals(rule.replaces)
        && !replacedAspect.mustRun(inspection, rule)
        && !spec.observed
        && !replacedAspect.takesOtherKey(rule, calledType, target.sourceType);
  }

  /** Whether the old aspect may yet turn out to stay, and so to need this rule's key itself. */
  boolean awaitsAspect() {
    return replacedAspect != null && !replacedAspect.isInspected() && rule.hasExactKey();
  }

  /** The keys that this call must hold; none if the rule does not apply to it. */
  List<String> computeKeys(@Nullable Object self, @Nullable Object[] args) {
    if (replacedAspect != null && replacedAspect.locksInPlaceOf(rule)) {
      return Collections.emptyList();
    }
    if (unsupportedResult != null) {
      if (spec.observed) {
        return countWouldFail();
      }
      throw ApiException.OTHER.create(target, unsupportedResult, null);
    }
    Object receiver = layout.self(self, args);
    @Nullable Object[] arguments = layout.arguments(args);
    try {
      return condition == null || condition.isTrue(receiver, arguments)
          ? keyGenerator.of(receiver, arguments)
          : Collections.emptyList();
    } catch (KeyException cause) {
      metrics.count(LockMetrics.Outcome.BAD_KEY);
      String message =
          "Rule '"
              + rule.name
              + "' has no key for this call of "
              + target
              + ": "
              + cause.getMessage();
      keyErrors.log(Log::error, () -> message);
      if (spec.observed) {
        return countWouldFail();
      }
      throw ApiException.KEY.create(target, message, cause.getCause());
    }
  }

  /** An observed call runs on with no keys where an enforced one would fail. */
  private List<String> countWouldFail() {
    metrics.observed(target.toString()).wouldFail.increment();
    return Collections.emptyList();
  }

  CompletableFuture<?> startAcquiring(List<String> keys, LockWait wait) {
    return locker.acquire(keys, wait);
  }

  /** A {@link BusyException} for a busy lock, and otherwise the API's exception for the failure. */
  RuntimeException reportFailure(RuntimeException failure, String firstKey, Duration waited) {
    if (!(failure instanceof LockRefusedException)) {
      metrics.count(LockMetrics.Outcome.UNAVAILABLE);
      String message =
          "Rule '"
              + rule.name
              + "' could not lock "
              + Printable.text(firstKey)
              + ": "
              + failure.getMessage();
      RuntimeException outage = ApiException.UNAVAILABLE.create(target, message, null);
      return rule.onBusy.kind == OnBusy.BusyAction.STATUS
          ? ProblemResponse.unavailable().sendFor(outage)
          : outage;
    }
    LockRefusedException refusal = (LockRefusedException) failure;
    if (refusal.reason == LockRefusedException.Reason.BUSY) {
      metrics.count(LockMetrics.Outcome.BUSY);
      return new BusyException(busyPolicy, refusal, waited);
    }
    ApiException type =
        refusal.reason == LockRefusedException.Reason.LOST ? ApiException.LOST : ApiException.OTHER;
    return type.create(target, describeNestingRefusal(spec, target, refusal), null);
  }

  /** Why the call that encloses this one keeps it from running. */
  static String describeNestingRefusal(
      LockSpec spec, TargetMethod target, LockRefusedException refusal) {
    return "Rule '"
        + spec.name
        + "' cannot run "
        + target
        + ": "
        + (refusal.reason == LockRefusedException.Reason.LOST
            ? "the call around it has lost the lock " + Printable.text(refusal.key) + "."
            : "it needs the write lock "
                + Printable.text(refusal.key)
                + " inside a call that holds the read lock, and would wait for itself. Give the"
                + " outer method the write lock, or write after the read has ended.");
  }
}
