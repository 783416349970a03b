package dev.lockweave.invocation;

import dev.lockweave.expression.BoundExpression;
import dev.lockweave.expression.KeyGenerator;
import dev.lockweave.expression.MethodSignature;
import dev.lockweave.host.Log;
import dev.lockweave.host.LogThrottle;
import dev.lockweave.key.KeyException;
import dev.lockweave.lock.LockSpec;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.RuleMode;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.ClaimTerms;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rule, bound to one method. */
final class BoundRule {
  final Rule rule;
  final TargetMethod target;
  final LockMetrics tally;
  final LockSpec demand;

  /** For {@code on-outage: local}. Its losses are those of the real lock over again. */
  final LockSpec localDemand;

  final long waitNanos;
  final BusyPolicy busyAnswer;
  final LogThrottle warnings = new LogThrottle(Duration.ofMinutes(1));
  private final @Nullable BoundExpression when;
  private final KeyGenerator keys;
  private final @Nullable String misfit;

  BoundRule(RuleMatch match, TargetMethod target, Settings settings, LockMetrics tally) {
    this.rule = match.rule;
    this.target = target;
    this.tally = tally;
    MethodSignature signature =
        new MethodSignature(
            target.type, match.argumentNames, target.arity(), target.isStatic, settings.user);
    this.when = rule.when == null ? null : rule.when.bind(signature);
    this.keys = keys(settings.keyPrefix(rule), signature);
    this.demand =
        new LockSpec(rule.name, terms(rule.lease, settings), tally, isObserved())
            .warningAfter(rule.warnWait, rule.warnHold);
    this.localDemand = new LockSpec(rule.name, terms(null, settings), new LockMetrics(), false);
    this.waitNanos = rule.wait.toNanos();
    this.busyAnswer = new BusyPolicy(rule, target, signature);
    this.misfit =
        target.misfit(rule).map(why -> "Rule '" + rule.name + "': " + why + ".").orElse(null);
    if (misfit != null) {
      Log.error(misfit);
    }
  }

  boolean isObserved() {
    return rule.mode == RuleMode.OBSERVE;
  }

  /** The keys that this call must hold; none if the rule does not apply to it. */
  List<String> keys(@Nullable Object self, @Nullable Object[] args) {
    if (misfit != null && !isObserved()) {
      throw ApiException.OTHER.in(target, misfit, null);
    }
    try {
      return when == null || when.isTrue(self, args)
          ? keys.of(self, args)
          : Collections.emptyList();
    } catch (KeyException cause) {
      tally.count(LockMetrics.Outcome.BAD_KEY);
      String message =
          "Rule '"
              + rule.name
              + "' has no key for this call of "
              + target
              + ": "
              + cause.getMessage();
      warnings.log(Log::error, () -> message);
      if (isObserved()) {
        return Collections.emptyList();
      }
      throw ApiException.KEY.in(target, message, cause.getCause());
    }
  }

  private KeyGenerator keys(String stem, MethodSignature signature) {
    if (!rule.each.isEmpty()) {
      return KeyGenerator.each(stem, rule.each, signature);
    }
    return rule.digestsArguments()
        ? KeyGenerator.digest(stem, target.name, signature)
        : KeyGenerator.parts(stem, rule.key, signature);
  }

  private ClaimTerms terms(@Nullable Duration fixedLease, Settings settings) {
    Duration lease = fixedLease == null ? settings.watchdog : fixedLease;
    return new ClaimTerms(
        rule.type, lease.toMillis(), fixedLease == null, rule.permits, rule.window.toMillis());
  }
}
