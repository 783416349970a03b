package dev.lockweave.rules;

import dev.lockweave.expression.Expression;
import dev.lockweave.lock.OnLost;
import dev.lockweave.store.LockType;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which methods take which lock. Equal by content, so that a reload can tell what changed. */
public final class Rule {
  /** {@code wait: forever}, short enough to be counted in nanoseconds. */
  public static final Duration FOREVER = Duration.ofDays(36_500);

  /** {@code lock-rules.yaml:12}, or the annotated method; no part of equality. */
  public final String origin;

  public final List<MethodPattern> methods;

  /** The advice of the old aspect that a call under this rule passes by. */
  public final @Nullable MethodPattern replaces;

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

  Rule(String origin, RuleBuilder draft) {
    this.origin = origin;
    this.methods = draft.methods;
    this.replaces = draft.replaces;
    this.name = draft.name != null ? draft.name : methods.get(0).lockName();
    this.key = draft.key;
    this.each = draft.each;
    this.when = draft.when;
    this.type = draft.type;
    this.permits = type == LockType.SEMAPHORE ? draft.permits : 1;
    this.window = type.hasWindow() ? draft.window : Duration.ZERO;
    this.wait = draft.waitTime();
    this.lease = draft.lease;
    this.onBusy = draft.onBusy();
    this.message = draft.message;
    this.onOutage = draft.onOutage;
    this.onLost = draft.onLost;
    this.release = draft.release;
    this.warnWait = draft.warnWait;
    this.warnHold = draft.warnHold;
    this.mode = draft.mode;
  }

  /** Whether the key is a digest of the arguments' contents. */
  public boolean digestsArguments() {
    return type == LockType.DEDUPE && key.isEmpty() && each.isEmpty();
  }

  private List<?> content() {
    return Arrays.asList(
        methods, name, key, each, when, type, permits, window, wait, lease, onBusy, message,
        onOutage, onLost, release, warnWait, warnHold, mode, replaces);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Rule && content().equals(((Rule) other).content());
  }

  @Override
  public int hashCode() {
    return content().hashCode();
  }

  /** How messages name this rule: {@code 'stock' (lock-rules.yaml:12)}. */
  @Override
  public String toString() {
    return "'" + name + "' (" + origin + ")";
  }
}
