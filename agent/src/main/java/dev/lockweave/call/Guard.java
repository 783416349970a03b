package dev.lockweave.call;

import dev.lockweave.hold.Demand;
import dev.lockweave.hold.Tally;
import dev.lockweave.host.Log;
import dev.lockweave.host.Throttle;
import dev.lockweave.key.Formula;
import dev.lockweave.key.KeyException;
import dev.lockweave.key.Keys;
import dev.lockweave.key.Signature;
import dev.lockweave.rules.Mode;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.Terms;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rule, bound to one method. */
final class Guard {
  final Rule rule;
  final Target target;
  final Tally tally;
  final Demand demand;

  /** For {@code on-outage: local}. Its losses are those of the real lock over again. */
  final Demand localDemand;

  final long waitNanos;
  final BusyAnswer busyAnswer;
  final Throttle warnings = new Throttle(Duration.ofMinutes(1));
  private final @Nullable Formula when;
  private final Keys keys;
  private final @Nullable String misfit;

  Guard(Match match, Target target, Settings settings, Tally tally) {
    this.rule = match.rule;
    this.target = target;
    this.tally = tally;
    Signature signature =
        new Signature(
            target.type, match.argumentNames, target.arity(), target.isStatic, settings.user);
    this.when = rule.when == null ? null : rule.when.bind(signature);
    this.keys = keys(settings.stem(rule), signature);
    this.demand =
        new Demand(rule.name, terms(rule.lease, settings), tally, isObserved())
            .warningAfter(rule.warnWait, rule.warnHold);
    this.localDemand = new Demand(rule.name, terms(null, settings), new Tally(), false);
    this.waitNanos = rule.wait.toNanos();
    this.busyAnswer = new BusyAnswer(rule, target, signature);
    this.misfit =
        target.misfit(rule).map(why -> "Rule '" + rule.name + "': " + why + ".").orElse(null);
    if (misfit != null) {
      Log.error(misfit);
    }
  }

  boolean isObserved() {
    return rule.mode == Mode.OBSERVE;
  }

  /** The keys that this call must hold; none if the rule does not apply to it. */
  List<String> keys(@Nullable Object self, @Nullable Object[] args) {
    if (misfit != null && !isObserved()) {
      throw Failure.OTHER.in(target, misfit, null);
    }
    try {
      return when == null || when.isTrue(self, args)
          ? keys.of(self, args)
          : Collections.emptyList();
    } catch (KeyException cause) {
      tally.count(Tally.Outcome.BAD_KEY);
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
      throw Failure.KEY.in(target, message, cause.getCause());
    }
  }

  private Keys keys(String stem, Signature signature) {
    if (!rule.each.isEmpty()) {
      return Keys.each(stem, rule.each, signature);
    }
    return rule.digestsArguments()
        ? Keys.digest(stem, target.name, signature)
        : Keys.parts(stem, rule.key, signature);
  }

  private Terms terms(@Nullable Duration fixedLease, Settings settings) {
    Duration lease = fixedLease == null ? settings.watchdog : fixedLease;
    return new Terms(
        rule.type, lease.toMillis(), fixedLease == null, rule.permits, rule.window.toMillis());
  }
}
