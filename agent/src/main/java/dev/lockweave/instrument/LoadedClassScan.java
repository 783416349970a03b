package dev.lockweave.instrument;

import dev.lockweave.host.Log;
import dev.lockweave.instrument.match.ClassDeclaration;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.LambdaExpression;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.MethodMatcher;
import dev.lockweave.invocation.RuleMatch;
import dev.lockweave.rules.RuleMode;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Compares the classes that are already loaded with a plan, and weaves them to match it. */
final class LoadedClassScan {
  /** The JVM passes over a transformer for which it has no memory, and reports success. */
  private static final int MAX_ATTEMPTS = 3;

  private final Instrumentation instrumentation;
  private final LoaderRegistry loaders;
  private final WeavingPlan plan;
  private final LogOnce log;

  private final Set<String> errors = new LinkedHashSet<>();

  /** The classes that have something to weave or to unweave, each with what it should have. */
  private final Map<Class<?>, List<MatchedMethod>> selected = new LinkedHashMap<>();

  private final List<Class<?>> unlockedClasses = new ArrayList<>();

  LoadedClassScan(
      Instrumentation instrumentation, LoaderRegistry loaders, WeavingPlan plan, LogOnce log) {
    this.instrumentation = instrumentation;
    this.loaders = loaders;
    this.plan = plan;
    this.log = log;
    List<Class<?>> loaded = LoadedClasses.weavable(instrumentation);
    loaded.forEach(type -> loaders.of(type).addClass(type.getName()));
    // Only a retransformation shows the bytes of a class that its loader has no resource for.
    List<Class<?>> unreadable = new ArrayList<>(loaded);
    unreadable.removeIf(type -> matcher(type).catalog().header(type.getName()) != null);
    LoadedClasses.retransform(instrumentation, unreadable, (type, failure) -> {});
    // All are registered first, because a subclass may select a method of its superclass.
    Map<Class<?>, ClassMatch> matches = new LinkedHashMap<>();
    for (Class<?> type : loaded) {
      ClassMatch match = matcher(type).match(type.getName());
      matches.put(type, match);
      plan.register(type.getName(), match);
      errors.addAll(match.weavingErrors());
    }
    matches.forEach(
        (type, match) -> {
          List<MatchedMethod> methods = plan.methodsToWeave(type.getName(), match);
          if (!methods.isEmpty() || !woven(type).isEmpty()) {
            selected.put(type, methods);
          }
          if (methods.stream()
              .filter(matched -> matched.isRequired() && match.method(matched.method.id) != null)
              .anyMatch(matched -> !woven(type).contains(matched.method.id))) {
            unlockedClasses.add(type);
          }
        });
  }

  /** Why a selected method of a loaded class cannot run under its lock. */
  Set<String> errors() {
    return errors;
  }

  /** The classes that select a method of their own which is not woven. */
  List<Class<?>> unlockedClasses() {
    return unlockedClasses;
  }

  /** Weaves the selected methods that are not woven yet. */
  void weaveMissing() {
    List<Class<?>> incomplete = new ArrayList<>(selected.keySet());
    incomplete.removeIf(this::isComplete);
    reweave(
        incomplete,
        (type, failure) -> {
          List<String> reasons = WeavingException.reasons(type.getName(), failure);
          if (selectedIn(type).stream().anyMatch(MatchedMethod::isRequired)) {
            errors.addAll(reasons);
          } else {
            reasons.forEach(log::warn);
          }
        });
    checkMethodReferences();
  }

  /** Woven code that no rule selects does nothing, so it does no harm if this fails. */
  void unweaveSurplus() {
    List<Class<?>> surplus = new ArrayList<>();
    for (Class<?> type : selected.keySet()) {
      Set<String> unneeded = new HashSet<>(woven(type));
      selectedIn(type).forEach(matched -> unneeded.remove(matched.method.id));
      if (!unneeded.stream().allMatch(LambdaExpression::isReferenceId)) {
        surplus.add(type);
      }
    }
    reweave(surplus, LoadedClassScan::logNotRestored);
  }

  static void logNotRestored(Class<?> type, Throwable failure) {
    Log.debug("Could not restore " + type.getName() + ": " + failure);
  }

  private void reweave(List<Class<?>> classes, BiConsumer<Class<?>, Throwable> onFailure) {
    List<Class<?>> remaining = new ArrayList<>(classes);
    for (int attempt = 0; attempt < MAX_ATTEMPTS && !remaining.isEmpty(); attempt++) {
      Map<Class<?>, Set<String>> before = new HashMap<>();
      for (Class<?> type : remaining) {
        before.put(type, woven(type));
        loaders.of(type).setWovenMethods(type.getName(), Collections.emptySet());
      }
      LoadedClasses.retransform(
          instrumentation,
          new ArrayList<>(remaining),
          (type, failure) -> {
            remaining.remove(type);
            if (cannotRun(failure)) {
              loaders.of(type).setWovenMethods(type.getName(), MatchedMethod.ids(selectedIn(type)));
            } else {
              loaders
                  .of(type)
                  .setWovenMethods(type.getName(), Objects.requireNonNull(before.get(type)));
              onFailure.accept(type, failure);
            }
          });
      remaining.removeIf(this::isComplete);
    }
    remaining.forEach(
        type ->
            onFailure.accept(
                type, new IllegalStateException("The JVM did not let the agent change it.")));
  }

  /** A class whose initializer has failed cannot be redefined, but neither can it run. */
  private static boolean cannotRun(Throwable failure) {
    return failure instanceof InternalError
        && String.valueOf(failure.getMessage()).contains("invalid class");
  }

  private void checkMethodReferences() {
    EarlierInstanceCheck check = null;
    for (Class<?> type : selected.keySet()) {
      LoaderState loader = loaders.of(type);
      for (MatchedMethod matched : selectedIn(type)) {
        String id = matched.method.id;
        if (!LambdaExpression.isReferenceId(id)
            || !woven(type).contains(id)
            || loader.areAllObjectsWrapped(type.getName(), id)) {
          continue;
        }
        check = check != null ? check : new EarlierInstanceCheck(instrumentation);
        Optional<String> why = check.whyUnreachable(type, reference(type, id));
        if (why.isPresent()) {
          reportUnreachable(matched, why.get());
        } else {
          loader.addWrappedReferences(type.getName(), Collections.singleton(id), false);
        }
      }
    }
  }

  private LambdaExpression reference(Class<?> type, String id) {
    ClassDeclaration declaration =
        Objects.requireNonNull(matcher(type).catalog().declaration(type.getName()));
    return declaration.lambdas.stream()
        .filter(lambda -> lambda.method.id.equals(id))
        .findFirst()
        .get();
  }

  private void reportUnreachable(MatchedMethod reference, String why) {
    for (RuleMatch match : reference.matches()) {
      String message =
          "Rule "
              + match.rule
              + " selects the method reference "
              + reference.method
              + ", but "
              + why
              + ", and the agent cannot reach the objects that its old code makes. Start the application with this rule, or select "
              + "the method that it refers to.";
      if (match.rule.mode == RuleMode.ENFORCE) {
        errors.add(message);
      } else if (match.rule.mode == RuleMode.OBSERVE) {
        log.warn(message);
      }
    }
  }

  private boolean isComplete(Class<?> type) {
    return woven(type).containsAll(MatchedMethod.ids(selectedIn(type)));
  }

  private List<MatchedMethod> selectedIn(Class<?> type) {
    return selected.getOrDefault(type, Collections.emptyList());
  }

  private Set<String> woven(Class<?> type) {
    return loaders.of(type).wovenMethods(type.getName());
  }

  private MethodMatcher matcher(Class<?> type) {
    return loaders.of(type).matcher(plan.criteria());
  }
}
