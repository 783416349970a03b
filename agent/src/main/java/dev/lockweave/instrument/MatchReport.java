package dev.lockweave.instrument;

import dev.lockweave.host.Log;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.MatchReason;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.MethodDeclaration;
import dev.lockweave.rules.AdoptionRule;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.RuleMode;
import dev.lockweave.rules.Settings;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;

/** Which methods each rule has matched, and what has to be said about them. */
final class MatchReport {
  /** A draft observes hundreds of methods, in classes that an application may never load. */
  private static final int MOST_OBSERVED_NAMED = 5;

  private final Settings settings;
  private final List<Rule> rules;
  private final LogOnce notices;
  private final ConcurrentMap<Rule, Map<String, List<String>>> matched = new ConcurrentHashMap<>();

  /** The patterns and annotations that have selected a method: true if one with a body. */
  private final ConcurrentMap<List<Object>, Boolean> found = new ConcurrentHashMap<>();

  private final Set<MethodPattern> hooked = ConcurrentHashMap.newKeySet();

  MatchReport(Settings settings, LogOnce notices) {
    this.settings = settings;
    this.rules = settings.rules;
    this.notices = notices;
  }

  void note(ClassMatch selection) {
    selection.mistakes().forEach(notices::error);
    for (MatchedMethod selected : selection.methods()) {
      for (MatchReason reason : selected.reasons()) {
        if (reason.rule != null) {
          note(reason.rule, reason, selected.method);
        } else if (reason.hook != null) {
          hooked.add(java.util.Objects.requireNonNull(reason.pattern));
        }
      }
    }
  }

  private void note(Rule rule, MatchReason reason, MethodDeclaration method) {
    found.merge(Arrays.asList(rule, reason.pattern), !method.isAbstract(), Boolean::logicalOr);
    Map<String, List<String>> methods =
        matched.computeIfAbsent(rule, absent -> new ConcurrentHashMap<>());
    if (method.isAbstract()
        || methods.putIfAbsent(method.toString(), reason.argumentNames) != null) {
      return;
    }
    Log.debug("Rule " + rule + " selects " + method + ".");
    if (rule.leftToAspect != null) {
      notices.warn(method + " is left to its aspect: " + rule.leftToAspect);
    }
    if (Modifier.isSynchronized(method.access)
        && rule.mode == RuleMode.ENFORCE
        && !rule.wait.isZero()) {
      notices.warn(
          method
              + " is synchronized, so its monitor is held while it waits for its lock:"
              + " other synchronized methods of the same object wait as well.");
    }
  }

  /** The file's rules in order, then the annotations that have been met. */
  Map<Rule, SortedMap<String, List<String>>> matched() {
    Map<Rule, SortedMap<String, List<String>>> all = new LinkedHashMap<>();
    rules.forEach(rule -> all.put(rule, new TreeMap<>()));
    matched.forEach((rule, methods) -> all.put(rule, new TreeMap<>(methods)));
    return all;
  }

  /** Each entry of a rule's list is looked at, since one that matches would hide a misspelt one. */
  void reportUnmatched(Supplier<LoadedClassNames> loadedNames) {
    reportAdoptions(loadedNames);
    LoadedClassNames loaded = null;
    int observed = 0;
    for (Rule rule : rules) {
      for (MethodPattern pattern : rule.methods) {
        Boolean hasBody = found.get(Arrays.asList(rule, pattern));
        if (rule.mode == RuleMode.OFF
            || Boolean.TRUE.equals(hasBody)
            || (rule.mode == RuleMode.OBSERVE && ++observed > MOST_OBSERVED_NAMED)) {
          continue;
        }
        if (hasBody == null) {
          loaded = loaded == null ? loadedNames.get() : loaded;
          notices.warn("Rule " + rule + " has matched nothing so far: " + loaded.whyNot(pattern));
        } else {
          reportAbstract(rule, pattern.toString());
        }
      }
    }
    if (observed > MOST_OBSERVED_NAMED) {
      notices.warn(
          "Observed rules name "
              + (observed - MOST_OBSERVED_NAMED)
              + " more method(s) that have not been met so far. 'check' tells a mistake from a"
              + " class that is not loaded yet.");
    }
    matched.forEach(
        (rule, methods) -> {
          if (rule.mode != RuleMode.OFF && methods.isEmpty() && !rules.contains(rule)) {
            reportAbstract(rule, "the annotated method");
          }
        });
  }

  private void reportAdoptions(Supplier<LoadedClassNames> loadedNames) {
    List<AdoptionRule> unused = settings.unusedAdoptions();
    for (AdoptionRule adoption : settings.adoptions) {
      if (unused.contains(adoption)) {
        notices.warn(
            "Rule "
                + adoption
                + " has matched nothing so far: no loaded method carries that annotation.");
      } else if (adoption.replaces != null && !hooked.contains(adoption.replaces)) {
        notices.warn(
            "Rule "
                + adoption
                + " has replaced nothing so far: "
                + loadedNames.get().whyNot(adoption.replaces));
      }
    }
  }

  private void reportAbstract(Rule rule, String method) {
    notices.warn(
        "Rule "
            + rule
            + " has matched nothing so far: "
            + method
            + " is abstract, and no class that implements it has been loaded."
            + " Lambdas and generated proxies are not locked.");
  }
}
