package dev.lockweave.instrument.match;

import dev.lockweave.invocation.RuleMatch;
import dev.lockweave.rules.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A method with the reasons that select it. */
public final class MatchedMethod {
  public final MethodDeclaration method;
  private final List<MatchReason> reasons;

  MatchedMethod(MethodDeclaration method, List<MatchReason> reasons) {
    this.method = method;
    this.reasons = reasons;
  }

  /** Of two equal reasons the earlier binds the argument names, unless it has none. */
  public MatchedMethod plus(MatchedMethod other) {
    List<MatchReason> all = new ArrayList<>(reasons);
    for (MatchReason added : other.reasons) {
      all.removeIf(known -> known.sameAs(added) && known.argumentNames.isEmpty());
      if (all.stream().noneMatch(added::sameAs)) {
        all.add(added);
      }
    }
    return new MatchedMethod(method, all);
  }

  MatchedMethod on(MethodDeclaration override) {
    return new MatchedMethod(override, reasons);
  }

  /** What is left to say where {@code other} already applies, or null if nothing is. */
  @Nullable MatchedMethod beyond(@Nullable MatchedMethod other) {
    List<MatchReason> more = new ArrayList<>(reasons);
    more.removeIf(reason -> other != null && other.reasons.stream().anyMatch(reason::sameAs));
    return more.isEmpty() ? null : new MatchedMethod(method, more);
  }

  /** In the order in which they apply, without the annotations that a rule replaces. */
  public List<MatchReason> reasons() {
    List<MatchReason> applying = new ArrayList<>(reasons);
    applying.removeIf(
        reason ->
            reason.rank == MatchReason.ANNOTATION
                && reason.rule != null
                && replaces(reason.rule.name));
    applying.sort(Comparator.comparingInt(reason -> reason.rank));
    return applying;
  }

  /** Whether a rule of the file takes the place of an annotation with this lock name. */
  boolean replaces(String lockName) {
    return reasons.stream()
        .anyMatch(
            reason ->
                reason.rank != MatchReason.ANNOTATION
                    && reason.rule != null
                    && reason.rule.name.equals(lockName));
  }

  /** Each rule once, in order, those that are off included. */
  public List<RuleMatch> matches() {
    Map<Rule, List<String>> names = new LinkedHashMap<>();
    for (MatchReason reason : reasons()) {
      if (reason.rule != null) {
        names.merge(
            reason.rule, reason.argumentNames, (first, next) -> first.isEmpty() ? next : first);
      }
    }
    List<RuleMatch> matches = new ArrayList<>();
    names.forEach((rule, arguments) -> matches.add(new RuleMatch(rule, arguments)));
    return matches;
  }

  /** Whether it has a body around which there is something to do. */
  public boolean needsWeaving() {
    return !method.isAbstract() && reasons().stream().anyMatch(MatchReason::isActive);
  }
}
