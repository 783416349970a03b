package dev.lockweave.invocation;

import dev.lockweave.expression.BoundExpression;
import dev.lockweave.expression.MethodSignature;
import dev.lockweave.host.Log;
import dev.lockweave.host.LogThrottle;
import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.http.ProblemResponse;
import dev.lockweave.lock.LockRefusedException;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.rules.OnBusy;
import dev.lockweave.rules.Rule;
import dev.lockweave.store.HolderInfo;
import dev.lockweave.store.LockType;
import dev.lockweave.text.Printable;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A rule's {@code on-busy}, bound to one method. */
public final class BusyPolicy {
  private final Rule rule;
  private final TargetMethod target;
  private final ArgumentLayout layout;
  private final LockMetrics metrics;
  private final @Nullable BoundExpression returnValue;
  private final LogThrottle errors = new LogThrottle(Duration.ofMinutes(1));
  private final LogThrottle windowWarnings = new LogThrottle(Duration.ofMinutes(1));

  BusyPolicy(
      Rule rule,
      TargetMethod target,
      MethodSignature signature,
      ArgumentLayout layout,
      LockMetrics metrics) {
    this.layout = layout;
    this.rule = rule;
    this.target = target;
    this.metrics = metrics;
    this.returnValue = rule.onBusy.value == null ? null : rule.onBusy.value.bind(signature);
    whyItCannotApply(rule.onBusy, target).ifPresent(this::logCannotApply);
  }

  /** Why this method can never answer in this way, if that shows without a call. */
  public static Optional<String> whyItCannotApply(OnBusy onBusy, TargetMethod target) {
    try {
      if (onBusy.exception != null) {
        constructorOf(onBusy.exception, target);
      } else if (onBusy.kind == OnBusy.BusyAction.SKIP) {
        SubstituteResults.requireEmptyValue(target.valueType());
      }
      return Optional.empty();
    } catch (IllegalArgumentException | TypeNotPresentException | LinkageError unusable) {
      return Optional.of(String.valueOf(unusable.getMessage()));
    }
  }

  /**
   * Throws, or returns the method's result. A policy that cannot apply throws the usual exception.
   */
  @Nullable Object apply(Invocation invocation, LockRefusedException refusal, Duration waited)
      throws Throwable {
    warnIfWindowIsTooLong(refusal);
    Throwable custom = null;
    try {
      if (returnValue != null) {
        return skipped(
            SubstituteResults.convert(invocation.evaluate(returnValue, layout), target.valueType()),
            refusal);
      }
      if (rule.onBusy.kind == OnBusy.BusyAction.SKIP) {
        return skipped(SubstituteResults.emptyValue(target.valueType()), refusal);
      }
      if (rule.onBusy.exception != null) {
        Constructor<?> constructor =
            ReflectiveAccess.to(constructorOf(rule.onBusy.exception, target));
        Object[] arguments =
            Arrays.copyOf(new Object[] {message(refusal, waited)}, constructor.getParameterCount());
        custom = (Throwable) constructor.newInstance(arguments);
      }
    } catch (InvocationTargetException unusable) {
      logCannotApply("its exception's constructor threw " + unusable.getCause());
    } catch (RuntimeException | ReflectiveOperationException | LinkageError unusable) {
      logCannotApply(String.valueOf(unusable.getMessage()));
    }
    if (custom != null) {
      throw custom;
    }
    RuntimeException busy = ApiException.BUSY.create(target, message(refusal, waited), null);
    throw rule.onBusy.kind == OnBusy.BusyAction.STATUS
        ? ProblemResponse.busy(rule.onBusy.status, rule.message, remainingMillis(refusal))
            .sendFor(busy)
        : busy;
  }

  /** Negative if unknown, as it is for a lease that its holder keeps renewing. */
  private long remainingMillis(LockRefusedException refusal) {
    if (rule.type.hasWindow()) {
      return Math.min(refusal.ttlMillis, rule.window.toMillis());
    }
    return rule.lease == null ? -1 : refusal.ttlMillis;
  }

  /** The caller sees no error, so the count and the log are the only trace of a skipped call. */
  private @Nullable Object skipped(@Nullable Object result, LockRefusedException refusal) {
    metrics.countSkip();
    metrics.skipLog.log(
        Log::info,
        () ->
            "Rule '"
                + rule.name
                + "' skipped a call of "
                + target
                + ", because "
                + refusal.key
                + " was taken.");
    return result;
  }

  private String message(LockRefusedException refusal, Duration waited) {
    if (rule.message != null) {
      return rule.message;
    }
    return "Rule '"
        + rule.name
        + "': "
        + refusal.key
        + (rule.type.hasWindow() ? " was already taken" : " is held")
        + (refusal.holder.isEmpty() ? "" : " by " + HolderInfo.describe(refusal.holder))
        + "; waited "
        + Printable.duration(waited)
        + (Thread.currentThread().isInterrupted() ? ", until interrupted." : ".")
        + (refusal.deadlock.isEmpty() ? "" : " " + refusal.deadlock);
  }

  private void warnIfWindowIsTooLong(LockRefusedException refusal) {
    if (rule.type == LockType.ONCE
        && refusal.ttlMillis >= 0
        && refusal.ttlMillis < rule.window.toMillis() / 10) {
      windowWarnings.log(
          Log::warn,
          () ->
              "Rule '"
                  + rule.name
                  + "' turned a call away "
                  + refusal.ttlMillis
                  + "ms before the end of its window of "
                  + Printable.duration(rule.window)
                  + ". If that was the next period's run, shorten the window.");
    }
  }

  private void logCannotApply(String reason) {
    errors.log(
        Log::error,
        () ->
            "The on-busy of rule '"
                + rule.name
                + "' does not fit "
                + target
                + ": "
                + reason
                + ". A busy call throws LockBusyException instead.");
  }

  private static Constructor<?> constructorOf(String className, TargetMethod target) {
    Class<?> type =
        ApiException.findClass(className, target)
            .orElseThrow(() -> new IllegalArgumentException("there is no class " + className));
    if (!Throwable.class.isAssignableFrom(type) || Modifier.isAbstract(type.getModifiers())) {
      throw new IllegalArgumentException(className + " is not a concrete exception class");
    }
    Class<?>[][] preferred = {{String.class}, {String.class, Throwable.class}, {}};
    for (Class<?>[] parameters : preferred) {
      for (Constructor<?> constructor : type.getDeclaredConstructors()) {
        if (Arrays.equals(constructor.getParameterTypes(), parameters)) {
          return constructor;
        }
      }
    }
    throw new IllegalArgumentException(
        className + " has no constructor that takes (String), (String, Throwable) or nothing");
  }
}
