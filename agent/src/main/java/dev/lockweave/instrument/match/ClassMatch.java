package dev.lockweave.instrument.match;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the rules and hooks select in one class. It does not change once it has been built. */
public final class ClassMatch {
  static final ClassMatch NONE = new ClassMatch();

  /**
   * By {@link MethodDeclaration#id}: its own selected methods, abstract ones included, and the
   * inherited methods that are selected for its instances but not for those of their own class.
   */
  final Map<String, MatchedMethod> methods = new LinkedHashMap<>(0);

  /** The selected methods of the class and its supertypes whose overrides are selected too. */
  final Map<String, MatchedMethod> overridable = new LinkedHashMap<>(0);

  /** By the id of a method reference, what is also selected in the method that it refers to. */
  final Map<String, MatchedMethod> selectedInTarget = new LinkedHashMap<>(0);

  final Set<String> weavingErrors = new LinkedHashSet<>(0);

  /** Those of the weaving errors that also hold for each class that calls an inline function. */
  final Set<String> inlineErrors = new LinkedHashSet<>(0);

  final Set<String> ruleErrors = new LinkedHashSet<>(0);
  final Set<String> unreadableTypes = new LinkedHashSet<>(0);
  final List<LambdaExpression> undecidedLambdas = new ArrayList<>(0);

  ClassMatch() {}

  ClassMatch copy() {
    ClassMatch copy = new ClassMatch();
    copy.methods.putAll(methods);
    copy.overridable.putAll(overridable);
    copy.weavingErrors.addAll(weavingErrors);
    copy.ruleErrors.addAll(ruleErrors);
    copy.unreadableTypes.addAll(unreadableTypes);
    return copy;
  }

  void add(MatchedMethod matched) {
    methods.merge(matched.method.id, matched, MatchedMethod::plus);
  }

  /** The selected methods and lambdas, with any inherited methods that only this class selects. */
  public List<MatchedMethod> methods() {
    return new ArrayList<>(methods.values());
  }

  public @Nullable MatchedMethod method(String id) {
    return methods.get(id);
  }

  /** Whether a method reference refers to another implementation of a method that it implements. */
  public boolean sharesRulesWithTarget(String referenceId) {
    return selectedInTarget.containsKey(referenceId);
  }

  /** What selects a method reference but not the method that it refers to; null if nothing does. */
  public @Nullable MatchedMethod withoutRulesOfTarget(String referenceId) {
    MatchedMethod reference = methods.get(referenceId);
    return reference == null ? null : reference.minus(selectedInTarget.get(referenceId));
  }

  /** Why a selected method cannot run under its lock. A class with such an error must not load. */
  public Set<String> weavingErrors() {
    return Collections.unmodifiableSet(weavingErrors);
  }

  /** What is wrong with the rules that name this class, such as a method that it does not have. */
  public Set<String> ruleErrors() {
    return Collections.unmodifiableSet(ruleErrors);
  }

  /** The class or its supertypes, if they could not be read: more may be selected than is shown. */
  public Set<String> unreadableTypes() {
    return Collections.unmodifiableSet(unreadableTypes);
  }

  /** The lambdas whose interface could not be read, and which may therefore be selected too. */
  public List<LambdaExpression> undecidedLambdas() {
    return Collections.unmodifiableList(undecidedLambdas);
  }
}
