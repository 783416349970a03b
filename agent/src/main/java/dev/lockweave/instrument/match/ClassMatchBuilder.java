package dev.lockweave.instrument.match;

import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.RulesException;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out one class's {@link ClassMatch}. */
final class ClassMatchBuilder {
  private final ClassMatch selection = new ClassMatch();
  private final String className;
  private final ClassHierarchy lineage;
  private final Function<String, ClassMatch> others;

  ClassMatchBuilder(String className, ClassHierarchy lineage, Function<String, ClassMatch> others) {
    this.className = className;
    this.lineage = lineage;
    this.others = others;
    selection.unread.addAll(lineage.unread);
  }

  /** Selects this class's implementation of whatever a supertype has selected. */
  void inherit(ClassMatch above) {
    above.heritage.values().forEach(this::addVirtual);
  }

  /** Selects what a pattern that matches the class names in it. */
  void name(MatchReason reason) {
    MethodPattern pattern = Objects.requireNonNull(reason.pattern);
    boolean found = false;
    for (MethodDeclaration method : lineage.methods()) {
      if (method.matches(pattern)) {
        MatchedMethod named =
            new MatchedMethod(method, Collections.singletonList(reason.boundTo(method)));
        if (isOwn(method)) {
          add(named);
          found = true;
        } else if (!pattern.hasWildcard() && isInherited(method)) {
          addVirtual(named);
          found = true;
        }
      }
    }
    boolean required = reason.hook == null ? reason.isActive() : reason.hook.isRequired();
    if (!found && required && !pattern.hasClassWildcard() && lineage.unread.isEmpty()) {
      selection.mistakes.add(
          MissingMethodMessage.explain(reason, pattern, className, lineage.methods()));
    }
  }

  void annotate(RuleAnnotations annotations, ClassCatalog catalog) {
    for (MethodDeclaration method : lineage.methods()) {
      if (isOwn(method) && method.isWritten()) {
        method.annotations.forEach(
            (type, attributes) -> {
              if (annotations.types().contains(type)) {
                annotate(method, type, attributes, annotations, catalog);
              }
            });
      }
    }
  }

  private void annotate(
      MethodDeclaration method,
      String type,
      Map<String, Object> attributes,
      RuleAnnotations annotations,
      ClassCatalog catalog) {
    try {
      add(new MatchedMethod(method, annotations.reasons(method, type, attributes, catalog)));
    } catch (RulesException invalid) {
      // Who cannot recompile can still replace an invalid annotation with a rule.
      MatchedMethod byRules = selection.declared.get(method.id);
      if (byRules == null
          || !byRules.replaces(RuleAnnotations.lockName(method, type, attributes))) {
        (invalid.isEnforced() ? selection.faults : selection.mistakes).addAll(invalid.mistakes());
      }
    }
  }

  ClassMatch finish() {
    for (MatchedMethod selected : selection.methods()) {
      String obstacle = selected.needsWeaving() ? obstacle(selected.method) : null;
      if (obstacle != null) {
        selection.faults.add(
            selected.reasons().get(0) + " selects " + selected.method + ", which " + obstacle);
      }
    }
    return selection;
  }

  private static @Nullable String obstacle(MethodDeclaration method) {
    if (JdkClasses.owns(method.owner)) {
      return "is part of the JDK and cannot be woven. Select a method of the application.";
    }
    return Modifier.isNative(method.access)
        ? "is native and cannot be woven. Select the method that calls it."
        : null;
  }

  private boolean isOwn(MethodDeclaration method) {
    return method.owner.equals(className);
  }

  private boolean isInherited(MethodDeclaration method) {
    return method.isVirtual()
        && method.canBeOverriddenIn(className)
        && !JdkClasses.owns(method.owner);
  }

  private void addVirtual(MatchedMethod called) {
    selection.heritage.merge(called.method.id, called, MatchedMethod::plus);
    add(called.on(lineage.implementation(called.method)));
  }

  private void add(MatchedMethod selected) {
    MethodDeclaration method = selected.method;
    if (method.isVirtual()) {
      selection.heritage.merge(method.id, selected, MatchedMethod::plus);
    }
    if (selected.reasons().stream().allMatch(why -> why.hook != null && !why.hook.isRequired())
        && obstacle(method) != null) {
      return;
    }
    if (isOwn(method)) {
      selection.declared.merge(method.id, selected, MatchedMethod::plus);
      return;
    }
    MatchedMethod more = selected.beyond(others.apply(method.owner).method(method.id));
    if (more != null) {
      selection.borrowed.merge(method.id, more, MatchedMethod::plus);
    }
  }
}
