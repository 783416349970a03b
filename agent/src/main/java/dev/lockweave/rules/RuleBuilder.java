package dev.lockweave.rules;

import dev.lockweave.expression.Expression;
import dev.lockweave.lock.OnLost;
import dev.lockweave.store.LockType;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rule while it is being read, starting from the built-in defaults. */
final class RuleBuilder implements Cloneable {
  List<MethodPattern> methods = Collections.emptyList();
  @Nullable MethodPattern replaces;
  boolean forceReplace;
  @Nullable String leftToAspect;
  @Nullable String name;
  List<Expression> key = Collections.emptyList();
  List<Expression> each = Collections.emptyList();
  @Nullable Expression when;
  LockType type = LockType.EXCLUSIVE;
  int permits;
  Duration window = Duration.ZERO;
  @Nullable Duration wait;
  @Nullable Duration lease;
  @Nullable OnBusy onBusy;
  @Nullable String message;
  OnOutage onOutage = OnOutage.FAIL;
  OnLost onLost = OnLost.ROLLBACK;
  ReleaseMode release = ReleaseMode.ON_COMPLETION;
  Duration warnWait = Duration.ofSeconds(2);
  Duration warnHold = Duration.ofMinutes(1);
  RuleMode mode = RuleMode.ENFORCE;

  RuleBuilder copy() {
    try {
      return (RuleBuilder) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  Duration waitTime() {
    return wait != null ? wait : Duration.ofSeconds(type.hasWindow() ? 0 : 3);
  }

  OnBusy onBusy() {
    if (onBusy != null) {
      return onBusy;
    }
    return type == LockType.ONCE ? OnBusy.SKIP : OnBusy.THROW;
  }
}
