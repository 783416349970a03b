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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;

/** Records which methods each rule has matched, and logs what a user should know about them. */
final class MatchReport {
  /** A draft observes hundreds of methods, in classes that an application may never load. */
  private static final int MAX_OBSERVED_WARNINGS = 5;

  private final Settings settings;
  private final LogOnce log;
  private final MethodsByRule methods;

  /** Each pair of a rule and its pattern that has selected a method: true if one with a body. */
  private final ConcurrentMap<List<Object>, Boolean> foundBody = new ConcurrentHashMap<>();

  private final Set<Rule> leftToServer = ConcurrentHashMap.newKeySet();
  private final Set<MethodPattern> hookedPatterns = ConcurrentHashMap.newKeySet();

  MatchReport(Settings settings, LogOnce log) {
    this.settings = settings;
    this.log = log;
    this.methods = new MethodsByRule(settings.rules);
  }

  void add(ClassMatch match) {
    match.ruleErrors().forEach(log::error);
    for (MatchedMethod matched : match.methods()) {
      for (MatchReason reason : matched.reasons()) {
        if (reason.rule != null) {
          add(reason.rule, reason, matched.method, !matched.method.isAbstract());
        } else {
          hookedPatterns.add(Objects.requireNonNull(reason.pattern));
        }
      }
    }
  }

  /** Records an interface's method for which a proxy has turned out to be the implementation. */
  void addProxyMethod(MatchedMethod matched) {
    for (MatchReason reason : matched.reasons()) {
      if (reason.rule != null) {
        add(reason.rule, reason, matched.method, true);
      }
    }
  }

  /** Records a method that has been called through a proxy of a server, which did not lock it. */
  void addLeftToServer(MatchedMethod matched) {
    for (MatchReason reason : matched.reasons()) {
      if (reason.rule != null && reason.isActive()) {
        leftToServer.add(reason.rule);
        log.warn(
            "Rule "
                + reason.rule
                + " does not lock the calls of "
                + matched.method
                + " that go to a server, since the server would wait for its own caller's lock."
                + " They run without a lock unless the server has the agent and this rule. If it"
                + " cannot have them, select the method that makes the call.");
      }
    }
  }

  private void add(Rule rule, MatchReason reason, MethodDeclaration method, boolean isImplemented) {
    foundBody.merge(Arrays.asList(rule, reason.pattern), isImplemented, Boolean::logicalOr);
    if (!methods.add(rule, method, reason.argumentNames, isImplemented)) {
      return;
    }
    Log.debug("Rule " + rule + " selects " + method + ".");
    if (rule.leftToAspect != null) {
      log.warn(method + " is left to its aspect: " + rule.leftToAspect);
    }
    if (Modifier.isSynchronized(method.access)
        && rule.mode == RuleMode.ENFORCE
        && !rule.wait.isZero()) {
      log.warn(
          method
              + " is synchronized, so its monitor is held while it waits for its lock:"
              + " other synchronized methods of the same object wait as well.");
    }
  }

  Map<Rule, SortedMap<String, List<String>>> matched() {
    return methods.toMap();
  }

  /** Looks at each entry of a rule's list, because one that matches would hide a misspelt one. */
  void logUnmatched(Supplier<LoadedClassNames> loadedNames) {
    logUnusedAdoptions(loadedNames);
    LoadedClassNames loaded = null;
    int observed = 0;
    for (Rule rule : settings.rules) {
      for (MethodPattern pattern : rule.methods) {
        Boolean hasBody = foundBody.get(Arrays.asList(rule, pattern));
        if (rule.mode == RuleMode.OFF
            || Boolean.TRUE.equals(hasBody)
            || (rule.mode == RuleMode.OBSERVE && ++observed > MAX_OBSERVED_WARNINGS)) {
          continue;
        }
        if (hasBody == null) {
          loaded = loaded == null ? loadedNames.get() : loaded;
          log.warn("Rule " + rule + " has matched nothing so far: " + loaded.whyUnmatched(pattern));
        } else {
          logOnlyAbstract(rule, pattern.toString());
        }
      }
    }
    if (observed > MAX_OBSERVED_WARNINGS) {
      log.warn(
          "Observed rules name "
              + (observed - MAX_OBSERVED_WARNINGS)
              + " more method(s) that have not been met so far. 'check' tells a mistake from a"
              + " class that is not loaded yet.");
    }
    matched()
        .forEach(
            (rule, ofRule) -> {
              if (rule.mode != RuleMode.OFF && ofRule.isEmpty() && !settings.rules.contains(rule)) {
                logOnlyAbstract(rule, "the annotated method");
              }
            });
  }

  private void logUnusedAdoptions(Supplier<LoadedClassNames> loadedNames) {
    List<AdoptionRule> unused = settings.unusedAdoptions();
    for (AdoptionRule adoption : settings.adoptions) {
      if (unused.contains(adoption)) {
        log.warn(
            "Rule "
                + adoption
                + " has matched nothing so far: no loaded method carries that annotation.");
      } else if (adoption.replaces != null && !hookedPatterns.contains(adoption.replaces)) {
        log.warn(
            "Rule "
                + adoption
                + " has replaced nothing so far: "
                + loadedNames.get().whyUnmatched(adoption.replaces));
      }
    }
  }

  private void logOnlyAbstract(Rule rule, String method) {
    if (leftToServer.contains(rule)) {
      return;
    }
    log.warn(
        "Rule "
            + rule
            + " has matched nothing so far: "
            + method
            + " is abstract, and no class or lambda that implements it has been loaded."
            + " A proxy counts from its first call.");
  }
}
