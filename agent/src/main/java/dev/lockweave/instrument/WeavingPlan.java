package dev.lockweave.instrument;

import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.MatchCriteria;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.MethodDeclaration;
import dev.lockweave.instrument.match.MethodMatcher;
import dev.lockweave.invocation.LockedMethodFactory;
import dev.lockweave.rules.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** One set of rules at work. A reload prepares the next plan beside the current one. */
final class WeavingPlan {
  final InterceptorChains chains;
  final MatchCriteria criteria;
  final MatchReport ledger;

  /** By class, the methods that must be woven only because a subclass selects them. */
  private final ConcurrentMap<String, Set<String>> loans = new ConcurrentHashMap<>();

  /** Why the plan must not come into force. */
  final Set<String> objections = Collections.synchronizedSet(new LinkedHashSet<>());

  WeavingPlan(
      Settings settings,
      LockedMethodFactory sites,
      List<dev.lockweave.hook.MethodHook> extraHooks,
      LoaderRegistry domains,
      LogOnce notices) {
    this.chains = new InterceptorChains(type -> selector(domains.of(type)), sites);
    List<dev.lockweave.hook.MethodHook> hooks = new ArrayList<>(Hooks.of(settings, chains));
    hooks.addAll(extraHooks);
    this.criteria = new MatchCriteria(settings, hooks);
    this.ledger = new MatchReport(settings, notices);
  }

  MethodMatcher selector(LoaderState domain) {
    return domain.selector(criteria);
  }

  /** Takes note of a class's selection, and returns the methods that it is the first to borrow. */
  List<MethodDeclaration> admit(String className, ClassMatch selection) {
    ledger.note(selection);
    List<MethodDeclaration> borrowed = new ArrayList<>(0);
    for (MatchedMethod selected : selection.methods()) {
      MethodDeclaration method = selected.method;
      if (!method.owner.equals(className)
          && selected.needsWeaving()
          && selection.faults().isEmpty()) {
        loans.computeIfAbsent(method.owner, owner -> ConcurrentHashMap.newKeySet()).add(method.id);
        borrowed.add(method);
      }
    }
    return borrowed;
  }

  /** The ids of the methods to weave in a class. */
  Set<String> wanted(String className, ClassMatch selection) {
    Set<String> wanted = new HashSet<>(loans.getOrDefault(className, Collections.emptySet()));
    for (MatchedMethod selected : selection.methods()) {
      if (selected.method.owner.equals(className) && selected.needsWeaving()) {
        wanted.add(selected.method.id);
      }
    }
    return wanted;
  }
}
