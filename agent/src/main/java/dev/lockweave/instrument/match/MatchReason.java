package dev.lockweave.instrument.match;

import dev.lockweave.hook.MethodHook;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.RuleMode;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Why a method is selected: for a rule, or for a hook. */
public final class MatchReason {
  public final @Nullable Rule rule;
  public final @Nullable MethodHook hook;

  /** Null for an annotation. */
  public final @Nullable MethodPattern pattern;

  /** Those of the method that was named or annotated, whatever an override calls them. */
  public final List<String> argumentNames;

  /** Rules apply in the order of the file, and annotations after them. */
  final int rank;

  static final int ANNOTATION = Integer.MAX_VALUE;

  MatchReason(
      @Nullable Rule rule,
      @Nullable MethodHook hook,
      @Nullable MethodPattern pattern,
      int rank,
      List<String> argumentNames) {
    this.rule = rule;
    this.hook = hook;
    this.pattern = pattern;
    this.rank = rank;
    this.argumentNames = argumentNames;
  }

  MatchReason boundTo(MethodDeclaration method) {
    return new MatchReason(rule, hook, pattern, rank, method.argumentNames);
  }

  /** Whether it does anything: {@code mode: off} does not. */
  public boolean isActive() {
    return rule == null || rule.mode != RuleMode.OFF;
  }

  boolean sameAs(MatchReason other) {
    return rank == other.rank
        && Objects.equals(rule, other.rule)
        && Objects.equals(pattern, other.pattern);
  }

  @Override
  public String toString() {
    return rule != null ? "Rule " + rule : "The agent";
  }
}
