package dev.lockweave.select;

import dev.lockweave.call.Match;
import dev.lockweave.rules.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A method with the reasons that select it. */
public final class Selected {
  public final Declaration method;
  private final List<Reason> reasons;

  Selected(Declaration method, List<Reason> reasons) {
    this.method = method;
    this.reasons = reasons;
  }

  /** Of two equal reasons the earlier binds the argument names, unless it has none. */
  public Selected plus(Selected other) {
    List<Reason> all = new ArrayList<>(reasons);
    for (Reason added : other.reasons) {
      all.removeIf(known -> known.sameAs(added) && known.argumentNames.isEmpty());
      if (all.stream().noneMatch(added::sameAs)) {
        all.add(added);
      }
    }
    return new Selected(method, all);
  }

  Selected on(Declaration override) {
    return new Selected(override, reasons);
  }

  /** What is left to say where {@code other} already applies, or null if nothing is. */
  @Nullable Selected beyond(@Nullable Selected other) {
    List<Reason> more = new ArrayList<>(reasons);
    more.removeIf(reason -> other != null && other.reasons.stream().anyMatch(reason::sameAs));
    return more.isEmpty() ? null : new Selected(method, more);
  }

  /** In the order in which they apply, without the annotations that a rule replaces. */
  public List<Reason> reasons() {
    List<Reason> applying = new ArrayList<>(reasons);
    applying.removeIf(
        reason ->
            reason.rank == Reason.ANNOTATION && reason.rule != null && replaces(reason.rule.name));
    applying.sort(Comparator.comparingInt(reason -> reason.rank));
    return applying;
  }

  /** Whether a rule of the file takes the place of an annotation with this lock name. */
  boolean replaces(String lockName) {
    return reasons.stream()
        .anyMatch(
            reason ->
                reason.rank != Reason.ANNOTATION
                    && reason.rule != null
                    && reason.rule.name.equals(lockName));
  }

  /** Each rule once, in order, those that are off included. */
  public List<Match> matches() {
    Map<Rule, List<String>> names = new LinkedHashMap<>();
    for (Reason reason : reasons()) {
      if (reason.rule != null) {
        names.merge(
            reason.rule, reason.argumentNames, (first, next) -> first.isEmpty() ? next : first);
      }
    }
    List<Match> matches = new ArrayList<>();
    names.forEach((rule, arguments) -> matches.add(new Match(rule, arguments)));
    return matches;
  }

  /** Whether it has a body around which there is something to do. */
  public boolean needsWeaving() {
    return !method.isAbstract() && reasons().stream().anyMatch(Reason::isActive);
  }
}
