package dev.lockweave.instrument;

import dev.lockweave.hook.MethodHook;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.MatchCriteria;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.MethodDeclaration;
import dev.lockweave.invocation.LockedMethodFactory;
import dev.lockweave.rules.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One set of rules and hooks, as it applies to this JVM. A reload prepares the next beside it. */
final class WeavingPlan {
  private final InterceptorChains chains;
  private final HookChainCache chainCache;
  private final MatchCriteria criteria;
  private final MatchReport report;

  /** By class and id, the methods that must be woven only because a subclass selects them. */
  private final Map<String, Map<String, MatchedMethod>> selectedBySubclasses =
      new ConcurrentHashMap<>();

  private final Set<String> refusals = new LinkedHashSet<>();
  private boolean needsScan;
  private boolean isAccepted;
  private boolean isRetired;

  WeavingPlan(
      Settings settings,
      LockedMethodFactory factory,
      List<MethodHook> extraHooks,
      LoaderRegistry loaders,
      LogOnce log) {
    this.report = new MatchReport(settings, log);
    this.chains = new InterceptorChains(loaders, this::criteria, factory, report);
    this.chainCache = new HookChainCache(chains);
    List<MethodHook> hooks = new ArrayList<>(Hooks.of(settings, chains));
    hooks.addAll(extraHooks);
    this.criteria = new MatchCriteria(settings, hooks);
  }

  InterceptorChains chains() {
    return chains;
  }

  HookChainCache chainCache() {
    return chainCache;
  }

  MatchCriteria criteria() {
    return criteria;
  }

  MatchReport report() {
    return report;
  }

  /** Records a class's match, and returns the inherited methods that must be woven for it. */
  List<MatchedMethod> register(String className, ClassMatch match) {
    report.add(match);
    List<MatchedMethod> inherited = new ArrayList<>(0);
    for (MatchedMethod matched : match.methods()) {
      MethodDeclaration method = matched.method;
      if (!method.owner.equals(className)
          && matched.needsWeaving()
          && match.weavingErrors().isEmpty()) {
        selectedBySubclasses
            .computeIfAbsent(method.owner, owner -> new ConcurrentHashMap<>())
            .merge(method.id, matched, MatchedMethod::plus);
        inherited.add(matched);
      }
    }
    return inherited;
  }

  List<MatchedMethod> methodsToWeave(String className, ClassMatch match) {
    List<MatchedMethod> methods = match.methods();
    methods.removeIf(matched -> !matched.method.owner.equals(className) || !matched.needsWeaving());
    methods.addAll(selectedBySubclasses.getOrDefault(className, Collections.emptyMap()).values());
    return methods;
  }

  /** Records why the plan must not come into force, and returns false if it is too late. */
  synchronized boolean refuse(Collection<String> reasons) {
    if (!isAccepted) {
      refusals.addAll(reasons);
    }
    return !isAccepted;
  }

  /** Asks for the loaded classes to be scanned again, and returns false if it is too late. */
  synchronized boolean requestScan() {
    needsScan = !isAccepted;
    return needsScan;
  }

  synchronized void throwIfRefused() {
    if (!refusals.isEmpty()) {
      throw new WeavingException(new ArrayList<>(refusals));
    }
  }

  /** Settles that the plan comes into force, unless another scan has been requested. */
  synchronized boolean tryAccept() {
    throwIfRefused();
    isAccepted = !needsScan;
    needsScan = false;
    return isAccepted;
  }

  /** Notes that no class is woven for this plan any more. */
  synchronized void retire() {
    isRetired = true;
  }

  /** Whether the plan has been refused or replaced. */
  synchronized boolean isRetired() {
    return isRetired || !refusals.isEmpty();
  }
}
