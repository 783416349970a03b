package dev.lockweave.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Finds the part of a saved file that is safe to apply. It starts with all of it, and takes back
 * what would key a running lock differently until no conflict is left. What is taken back stays as
 * it runs: all rules of one lock name, the rules of one adopted annotation, the defaults of
 * annotations, or the user.
 */
final class SafeReload {
  private final Settings running;
  private final Settings saved;
  private final MatchFinder finder;
  private final Set<String> keptNames = new HashSet<>();
  private final Set<String> keptAnnotations = new HashSet<>();
  private final Set<String> reasons = new LinkedHashSet<>();
  private boolean keepsDefaults;
  private boolean keepsUser;

  SafeReload(Settings running, Settings saved, MatchFinder finder) {
    this.running = running;
    this.saved = saved;
    this.finder = finder;
  }

  /** Why parts of the file were left out; complete once {@link #settings} has returned. */
  List<String> reasons() {
    return new ArrayList<>(reasons);
  }

  /** Throws a {@link RulesException} if the file does not fit the annotations that are in use. */
  Settings settings() {
    while (true) {
      Settings candidate = candidate();
      List<KeyConflict> conflicts = conflicts(candidate);
      boolean tookBack = false;
      for (KeyConflict conflict : conflicts) {
        reasons.add(conflict.message());
        tookBack |= takeBack(conflict, candidate);
      }
      tookBack |= takeBackUnusable(candidate);
      if (!tookBack && conflicts.isEmpty()) {
        return candidate;
      } else if (!tookBack) {
        throw new RulesException(reasons);
      }
    }
  }

  private Settings candidate() {
    Settings candidate =
        new Settings(
            running,
            saved,
            keepsUser ? running.user : saved.user,
            merge(running.rules, saved.rules, keptNames, rule -> rule.name),
            merge(running.adoptions, saved.adoptions, keptAnnotations, rule -> rule.annotation),
            (keepsDefaults ? running : saved).annotations.reader);
    Set<AnnotationUse> uses = new LinkedHashSet<>();
    for (AnnotationUse use : running.annotations.uses()) {
      uses.addAll(
          AnnotationUse.of(use.annotation, use.rawAttributes, use.method, candidate.adoptions));
    }
    candidate.annotations.rules(uses);
    return candidate;
  }

  /** Locks are taken in the order of the rules, so a kept rule stays behind its old neighbour. */
  private static <T> List<T> merge(
      List<T> running, List<T> saved, Set<String> kept, Function<T, String> nameOf) {
    List<T> merged = new ArrayList<>(saved);
    if (kept.isEmpty()) {
      return merged;
    }
    merged.removeIf(rule -> kept.contains(nameOf.apply(rule)));
    int position = 0;
    for (T rule : running) {
      String name = nameOf.apply(rule);
      if (kept.contains(name)) {
        merged.add(position++, rule);
        continue;
      }
      for (int i = position; i < merged.size(); i++) {
        if (nameOf.apply(merged.get(i)).equals(name)) {
          position = i + 1;
          break;
        }
      }
    }
    return merged;
  }

  private List<KeyConflict> conflicts(Settings candidate) {
    List<Rule> before = running.enforcedRules();
    List<Rule> after = candidate.enforcedRules();
    if (Objects.equals(running.user, candidate.user) && new HashSet<>(after).containsAll(before)) {
      return Collections.emptyList();
    }
    // A changed rule may name a class that is not loaded yet, and that implements another rule's.
    List<Rule> changed = new ArrayList<>(RulesChange.without(before, after));
    changed.addAll(RulesChange.without(after, before));
    Set<String> classes = new TreeSet<>();
    changed.stream()
        .flatMap(rule -> rule.methods.stream())
        .filter(method -> !method.hasClassWildcard())
        .forEach(method -> classes.add(method.className));
    return new EnforcedKeys(running, finder.find(running, classes))
        .conflictsWith(new EnforcedKeys(candidate, finder.find(candidate, classes)));
  }

  /** Returns whether anything more was taken back. */
  private boolean takeBack(KeyConflict conflict, Settings candidate) {
    Rule before = conflict.running;
    Rule after = conflict.saved;
    boolean sameExpressions =
        before.name.equals(after.name)
            && before.type == after.type
            && before.key.equals(after.key)
            && before.each.equals(after.each);
    if (sameExpressions && usesUser(before) && !Objects.equals(running.user, candidate.user)) {
      keepsUser = true;
      return true;
    }
    if (!keepsDefaults
        && isAgentAnnotation(before, running)
        && isAgentAnnotation(after, candidate)) {
      keepsDefaults = true;
      return true;
    }
    boolean keptOld = keep(before, running);
    return keep(after, candidate) || keptOld;
  }

  /** Takes back the rules that need a part of the file which is not being applied. */
  private boolean takeBackUnusable(Settings candidate) {
    boolean tookBack = false;
    for (Rule rule : RulesChange.without(candidate.rules, running.rules)) {
      String unsupported = LockTypeChecks.whyUnsupported(running.store.kind, rule.type);
      if (unsupported != null && rule.mode != RuleMode.OFF) {
        reasons.add(rule.origin + ": " + unsupported + " A new 'store' needs a restart.");
        tookBack |= keep(rule, candidate);
      }
    }
    for (Rule rule : RulesChange.without(candidate.enforcedRules(), running.enforcedRules())) {
      if (keepsUser && usesUser(rule) && keep(rule, candidate)) {
        reasons.add(rule.origin + ": The rule would not see the new 'user', which is not applied.");
        tookBack = true;
      }
    }
    return tookBack;
  }

  private boolean keep(Rule rule, Settings settings) {
    AnnotationUse use = settings.annotations.useOf(rule);
    if (use == null) {
      return keptNames.add(rule.name);
    }
    return use.adoption != null && keptAnnotations.add(use.annotation);
  }

  private static boolean isAgentAnnotation(Rule rule, Settings settings) {
    AnnotationUse use = settings.annotations.useOf(rule);
    return use != null && use.adoption == null;
  }

  private static boolean usesUser(Rule rule) {
    return rule.digestsArguments() || rule.uses("user");
  }
}
