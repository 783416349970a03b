package dev.lockweave.invocation;

import dev.lockweave.async.ResultKind;
import dev.lockweave.host.ApplicationLog;
import dev.lockweave.host.StartUpDelay;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockSpec;
import dev.lockweave.lock.LockSpec.HeldUntil;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.rules.OnOutage;
import dev.lockweave.rules.ReleaseMode;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.RuleMode;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.LockType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** Binds rules to methods. A reload keeps its locks, its metrics and the warnings already given. */
public final class LockedMethodFactory {
  private final Settings settings;
  private final LockManager locks;

  /** For {@code on-outage: local}. */
  private final LockManager localLocks;

  private final ConcurrentMap<String, LockMetrics> metricsByRuleName;
  private final StaleReadWarning staleReadWarning;

  public LockedMethodFactory(Settings settings, LockManager locks, LockManager localLocks) {
    this(settings, locks, localLocks, new ConcurrentHashMap<>(), new StaleReadWarning());
  }

  private LockedMethodFactory(
      Settings settings,
      LockManager locks,
      LockManager localLocks,
      ConcurrentMap<String, LockMetrics> metricsByRuleName,
      StaleReadWarning staleReadWarning) {
    this.settings = settings;
    this.locks = locks;
    this.localLocks = localLocks;
    this.metricsByRuleName = metricsByRuleName;
    this.staleReadWarning = staleReadWarning;
  }

  public LockedMethodFactory with(Settings reloaded) {
    return new LockedMethodFactory(
        reloaded, locks, localLocks, metricsByRuleName, staleReadWarning);
  }

  public LockedMethod of(TargetMethod target, List<RuleMatch> matches) {
    StartUpDelay.end();
    ApplicationLog.noteLockedClass(target.type.getClassLoader());
    List<BoundRule> rules = new ArrayList<>();
    for (RuleMatch match : matches) {
      if (match.rule.mode != RuleMode.OFF) {
        LockMetrics metrics = metrics(match.rule.name);
        LockSpec spec = spec(match.rule, target, metrics);
        rules.add(
            new BoundRule(
                match, target, settings, metrics, spec, locker(match.rule, target, spec)));
      }
    }
    return new LockedMethod(target, rules, locks, staleReadWarning);
  }

  /** The counters of the rules with this name. */
  public LockMetrics metrics(String ruleName) {
    return metricsByRuleName.computeIfAbsent(ruleName, absent -> new LockMetrics());
  }

  /** Whether no call holds or waits for a lock. */
  public boolean isIdle() {
    return locks.isIdle() && localLocks.isIdle();
  }

  private Locker locker(Rule rule, TargetMethod target, LockSpec spec) {
    if (spec.observed) {
      return new ObservingLocker(
          locks, spec, target, metrics(rule.name).observed(target.toString()));
    }
    Locker store = (keys, wait) -> locks.acquire(spec, keys, wait);
    if (rule.onOutage == OnOutage.FAIL) {
      return store;
    }
    Locker tolerant = new OutageTolerantLocker(store, rule, spec, metrics(rule.name));
    return rule.onOutage == OnOutage.LOCAL
        ? new LocalFallbackLocker(tolerant, localLocks, localSpec(rule, target))
        : tolerant;
  }

  private LockSpec spec(Rule rule, TargetMethod target, LockMetrics metrics) {
    return LockSpec.builder(rule.name, terms(rule, rule.lease), metrics)
        .waitAtMost(rule.wait)
        .mustAwaitRelease(() -> settings.mustAwaitRelease(rule.name))
        .heldUntil(heldUntil(rule, target))
        .onLost(rule.onLost)
        .observed(rule.mode == RuleMode.OBSERVE)
        .warnAfter(rule.warnWait, rule.warnHold)
        .build();
  }

  /** Its metrics are not published, since they would count each call a second time. */
  private LockSpec localSpec(Rule rule, TargetMethod target) {
    return LockSpec.builder(rule.name, terms(rule, null), new LockMetrics())
        .heldUntil(heldUntil(rule, target))
        .onLost(rule.onLost)
        .build();
  }

  private ClaimTerms terms(Rule rule, @Nullable Duration fixedLease) {
    Duration lease = fixedLease == null ? settings.watchdog : fixedLease;
    return new ClaimTerms(
        rule.type, lease.toMillis(), fixedLease == null, rule.permits, rule.window.toMillis());
  }

  private static HeldUntil heldUntil(Rule rule, TargetMethod target) {
    if (rule.release == ReleaseMode.ON_RETURN) {
      // A suspend function returns to the JVM at each suspension, but to its caller only at its
      // end.
      return target.resultKind() == ResultKind.SUSPENDING
          ? HeldUntil.WORK_ENDS
          : HeldUntil.METHOD_RETURNS;
    }
    // A reader leaves nothing uncommitted, and its lock would block a write that follows it.
    return rule.type == LockType.READ ? HeldUntil.WORK_ENDS : HeldUntil.TRANSACTION_ENDS;
  }
}
