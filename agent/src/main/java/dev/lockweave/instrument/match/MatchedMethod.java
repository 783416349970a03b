package dev.lockweave.instrument.match;

import dev.lockweave.hook.MethodHook;
import dev.lockweave.invocation.ArgumentLayout;
import dev.lockweave.invocation.RuleMatch;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.RuleMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A method with the reasons that select it. */
public final class MatchedMethod {
  public final MethodDeclaration method;
  private final List<MatchReason> reasons;

  MatchedMethod(MethodDeclaration method, List<MatchReason> reasons) {
    this.method = method;
    this.reasons = reasons;
  }

  public static Set<String> ids(List<MatchedMethod> methods) {
    return methods.stream().map(matched -> matched.method.id).collect(Collectors.toSet());
  }

  /** Adds the other's reasons. Of two equal ones the earlier is kept, unless it has no names. */
  public MatchedMethod plus(MatchedMethod other) {
    List<MatchReason> all = new ArrayList<>(reasons);
    for (MatchReason added : other.reasons) {
      all.removeIf(known -> known.hasSameOriginAs(added) && known.argumentNames.isEmpty());
      if (all.stream().noneMatch(added::hasSameOriginAs)) {
        all.add(added);
      }
    }
    return new MatchedMethod(method, all);
  }

  /** Keeps the reasons that the other does not have; null if there are none. */
  public @Nullable MatchedMethod minus(@Nullable MatchedMethod other) {
    return without(
        reason -> other != null && other.reasons.stream().anyMatch(reason::hasSameOriginAs));
  }

  /** Keeps the rules; null if there are none. */
  public @Nullable MatchedMethod withoutHooks() {
    return without(reason -> reason.hook != null);
  }

  /** Keeps the rules of the file, and the hooks; null if there are none. */
  public @Nullable MatchedMethod withoutAnnotations() {
    return without(MatchReason::isAnnotation);
  }

  private @Nullable MatchedMethod without(Predicate<MatchReason> isDropped) {
    List<MatchReason> kept = new ArrayList<>(reasons);
    kept.removeIf(isDropped);
    return kept.isEmpty() ? null : new MatchedMethod(method, kept);
  }

  /** The same reasons, for an override. */
  MatchedMethod on(MethodDeclaration override) {
    return new MatchedMethod(override, reasons);
  }

  /** The same reasons, for a lambda that has the arguments in other places. */
  MatchedMethod on(MethodDeclaration lambda, ArgumentLayout layout) {
    return withLayouts(lambda, reason -> layout);
  }

  /**
   * The same reasons, for a static method that has this one's body and takes its receiver first.
   */
  public MatchedMethod movedTo(MethodDeclaration body) {
    return withLayouts(
        body,
        reason -> method.isStatic() ? layoutOf(reason) : layoutOf(reason).withReceiverFirst());
  }

  private MatchedMethod withLayouts(
      MethodDeclaration other, Function<MatchReason, ArgumentLayout> layouts) {
    List<MatchReason> changed = new ArrayList<>();
    reasons.forEach(reason -> changed.add(reason.withLayout(layouts.apply(reason))));
    return new MatchedMethod(other, changed);
  }

  private ArgumentLayout layoutOf(MatchReason reason) {
    return reason.layout != null ? reason.layout : method.source.layout;
  }

  /** Whether it is selected because it has the body of another method. */
  boolean isMoved() {
    return reasons.stream().anyMatch(reason -> reason.layout != null && reason.isAnnotation());
  }

  /** The reasons in the order in which they apply, without the annotations that a rule replaces. */
  public List<MatchReason> reasons() {
    List<MatchReason> applying = new ArrayList<>(reasons);
    applying.removeIf(
        reason ->
            reason.isAnnotation() && reason.rule != null && hasFileRuleNamed(reason.rule.name));
    applying.sort(Comparator.comparingInt(reason -> reason.order));
    return applying;
  }

  /** A rule of the file takes the place of an annotation with the same lock name. */
  boolean hasFileRuleNamed(String lockName) {
    return reasons.stream()
        .anyMatch(
            reason ->
                !reason.isAnnotation() && reason.rule != null && reason.rule.name.equals(lockName));
  }

  /** Each rule once, in order, those that are off included. */
  public List<RuleMatch> matches() {
    Map<Rule, MatchReason> byRule = new LinkedHashMap<>();
    for (MatchReason reason : reasons()) {
      if (reason.rule != null) {
        byRule.merge(
            reason.rule, reason, (first, next) -> first.argumentNames.isEmpty() ? next : first);
      }
    }
    List<RuleMatch> matches = new ArrayList<>();
    byRule.forEach(
        (rule, reason) -> matches.add(new RuleMatch(rule, reason.argumentNames, layoutOf(reason))));
    return matches;
  }

  public List<MethodHook> hooks() {
    List<MethodHook> hooks = new ArrayList<>();
    for (MatchReason reason : reasons()) {
      if (reason.hook != null) {
        hooks.add(reason.hook);
      }
    }
    return hooks;
  }

  boolean hasRule() {
    return reasons.stream().anyMatch(reason -> reason.rule != null);
  }

  public boolean hasRuleIn(RuleMode mode) {
    return reasons().stream().anyMatch(reason -> reason.rule != null && reason.rule.mode == mode);
  }

  /** Whether it must not run unwoven. That is not so if only optional hooks select it. */
  public boolean isRequired() {
    return reasons().stream().anyMatch(MatchReason::isRequired);
  }

  /**
   * Whether it has a body and something to do around it. A method reference is wrapped even for a
   * rule that is off, because a reload could not reach its objects later.
   */
  public boolean needsWeaving() {
    return LambdaExpression.isReferenceId(method.id)
        || (!method.isAbstract() && reasons().stream().anyMatch(this::asksForWeaving));
  }

  private boolean asksForWeaving(MatchReason reason) {
    return reason.hook == null ? reason.isActive() : reason.hook.appliesTo(method.owner);
  }
}
