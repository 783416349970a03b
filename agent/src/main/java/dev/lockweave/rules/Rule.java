package dev.lockweave.rules;

import dev.lockweave.expression.Expression;
import dev.lockweave.lock.OnLost;
import dev.lockweave.store.LockType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which methods take which lock. Equal by content, so that a reload can tell what changed. */
public final class Rule {
  /** {@code wait: forever}, short enough to be counted in nanoseconds. */
  public static final Duration FOREVER = Duration.ofDays(36_500);

  /** {@code lock-rules.yaml:12}, or the annotated method. It is ignored by {@link #equals}. */
  public final String origin;

  public final List<MethodPattern> methods;

  /** The old aspect's advice method, which calls under this rule bypass. */
  public final @Nullable MethodPattern replaces;

  /** Whether the aspect is bypassed even if it does more than lock. */
  public final boolean forceReplace;

  /** Why an adopted method's rule is off, so that its aspect locks it; null for any other rule. */
  public final @Nullable String leftToAspect;

  public final String name;
  public final List<Expression> key;
  public final List<Expression> each;
  public final @Nullable Expression when;
  public final LockType type;

  /** One, except for a semaphore. */
  public final int permits;

  /** Zero, except for dedupe and once. */
  public final Duration window;

  public final Duration wait;

  /** Null for {@code auto}: renewed while held. */
  public final @Nullable Duration lease;

  public final OnBusy onBusy;
  public final @Nullable String message;
  public final OnOutage onOutage;
  public final OnLost onLost;
  public final ReleaseMode release;
  public final Duration warnWait;
  public final Duration warnHold;
  public final RuleMode mode;

  Rule(String origin, RuleBuilder builder) {
    this.origin = origin;
    this.methods = builder.methods;
    this.replaces = builder.replaces;
    this.forceReplace = builder.forceReplace;
    this.leftToAspect = builder.leftToAspect;
    this.name = builder.name != null ? builder.name : methods.get(0).lockName();
    this.key = builder.key;
    this.each = builder.each;
    this.when = builder.when;
    this.type = builder.type;
    this.permits = type == LockType.SEMAPHORE ? builder.permits : 1;
    this.window = type.hasWindow() ? builder.window : Duration.ZERO;
    this.wait = builder.waitTime();
    this.lease = builder.lease;
    this.onBusy = builder.onBusy();
    this.message = builder.message;
    this.onOutage = builder.onOutage;
    this.onLost = builder.onLost;
    this.release = builder.release;
    this.warnWait = builder.warnWait;
    this.warnHold = builder.warnHold;
    this.mode = builder.mode;
  }

  /** Whether the key is a digest of the arguments' contents. */
  public boolean digestsArguments() {
    return type == LockType.DEDUPE && key.isEmpty() && each.isEmpty();
  }

  public boolean hasExactKey() {
    return Expression.isExactKey(key);
  }

  /** Whether any of the rule's expressions uses a name such as {@code user}. */
  boolean uses(String name) {
    return anyExpression(expression -> expression.uses(name));
  }

  private boolean anyExpression(Predicate<Expression> test) {
    List<@Nullable Expression> expressions = new ArrayList<>(Arrays.asList(when, onBusy.value));
    expressions.addAll(key);
    expressions.addAll(each);
    for (Expression expression : expressions) {
      if (expression != null && test.test(expression)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a call under this rule reads or answers the current HTTP request. */
  boolean usesHttp() {
    if (mode == RuleMode.OFF) {
      return false;
    }
    return onBusy.kind == OnBusy.BusyAction.STATUS
        || uses("http")
        || anyExpression(Expression::mayReadForm);
  }

  private List<?> content() {
    return Arrays.asList(
        methods,
        name,
        key,
        each,
        when,
        type,
        permits,
        window,
        wait,
        lease,
        onBusy,
        message,
        onOutage,
        onLost,
        release,
        warnWait,
        warnHold,
        mode,
        replaces,
        forceReplace);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this || (other instanceof Rule && content().equals(((Rule) other).content()));
  }

  /** These two tell nearly all rules apart, and a rule is hashed often while classes load. */
  @Override
  public int hashCode() {
    return 31 * name.hashCode() + methods.hashCode();
  }

  /** How messages name this rule: {@code 'stock' (lock-rules.yaml:12)}. */
  @Override
  public String toString() {
    return "'" + name + "' (" + origin + ")";
  }
}
