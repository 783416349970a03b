package dev.lockweave.instrument.match;

import dev.lockweave.hook.MethodHook;
import dev.lockweave.invocation.ArgumentLayout;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.RuleMode;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Why a method is selected: for a rule, or for a hook. */
public final class MatchReason {
  private static final int AFTER_THE_FILE = Integer.MAX_VALUE;

  public final @Nullable Rule rule;
  public final @Nullable MethodHook hook;

  /** Null for an annotation. */
  public final @Nullable MethodPattern pattern;

  /** The names in the method that was named or annotated, whatever an override calls them. */
  public final List<String> argumentNames;

  /** Rules apply in the order of the file, and annotations after them. */
  final int order;

  /** Set where the woven method's own layout is not that of the method that was named. */
  final @Nullable ArgumentLayout layout;

  private MatchReason(
      @Nullable Rule rule,
      @Nullable MethodHook hook,
      @Nullable MethodPattern pattern,
      int order,
      List<String> argumentNames,
      @Nullable ArgumentLayout layout) {
    this.rule = rule;
    this.hook = hook;
    this.pattern = pattern;
    this.order = order;
    this.argumentNames = argumentNames;
    this.layout = layout;
  }

  static MatchReason ofRule(Rule rule, MethodPattern pattern, int order) {
    return new MatchReason(rule, null, pattern, order, Collections.emptyList(), null);
  }

  static MatchReason ofHook(MethodHook hook, MethodPattern pattern, int order) {
    return new MatchReason(null, hook, pattern, order, Collections.emptyList(), null);
  }

  static MatchReason ofAnnotation(Rule rule, MethodDeclaration method) {
    return new MatchReason(rule, null, null, AFTER_THE_FILE, method.argumentNames, null);
  }

  MatchReason withArgumentsOf(MethodDeclaration method) {
    return new MatchReason(rule, hook, pattern, order, method.argumentNames, layout);
  }

  MatchReason withLayout(ArgumentLayout other) {
    return new MatchReason(rule, hook, pattern, order, argumentNames, other);
  }

  /** False for a rule with {@code mode: off}. */
  public boolean isActive() {
    return rule == null || rule.mode != RuleMode.OFF;
  }

  /** Whether it is an error if the method is missing or cannot be woven. */
  boolean isRequired() {
    return hook == null ? isActive() : hook.isRequired();
  }

  boolean isAnnotation() {
    return pattern == null;
  }

  boolean hasSameOriginAs(MatchReason other) {
    return order == other.order
        && Objects.equals(rule, other.rule)
        && Objects.equals(pattern, other.pattern);
  }

  @Override
  public String toString() {
    return rule != null ? "Rule " + rule : "The agent";
  }
}
