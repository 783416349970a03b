package dev.lockweave.select;

import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.RulesException;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out one class's {@link Selection}. */
final class Draft {
  private final Selection selection = new Selection();
  private final String className;
  private final Lineage lineage;
  private final Function<String, Selection> others;

  Draft(String className, Lineage lineage, Function<String, Selection> others) {
    this.className = className;
    this.lineage = lineage;
    this.others = others;
    selection.unread.addAll(lineage.unread);
  }

  /** Selects this class's implementation of whatever a supertype has selected. */
  void inherit(Selection above) {
    above.heritage.values().forEach(this::addVirtual);
  }

  /** Selects what a pattern that matches the class names in it. */
  void name(Reason reason) {
    MethodPattern pattern = Objects.requireNonNull(reason.pattern);
    boolean found = false;
    for (Declaration method : lineage.methods()) {
      if (method.matches(pattern)) {
        Selected named = new Selected(method, Collections.singletonList(reason.boundTo(method)));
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
      selection.mistakes.add(NoSuchMethod.explain(reason, pattern, className, lineage.methods()));
    }
  }

  void annotate(Annotations annotations, Catalog catalog) {
    for (Declaration method : lineage.methods()) {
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
      Declaration method,
      String type,
      Map<String, Object> attributes,
      Annotations annotations,
      Catalog catalog) {
    try {
      add(new Selected(method, annotations.reasons(method, type, attributes, catalog)));
    } catch (RulesException invalid) {
      // Who cannot recompile can still replace an invalid annotation with a rule.
      Selected byRules = selection.declared.get(method.id);
      if (byRules == null || !byRules.replaces(Annotations.lockName(method, type, attributes))) {
        (invalid.isEnforced() ? selection.faults : selection.mistakes).addAll(invalid.mistakes());
      }
    }
  }

  Selection finish() {
    for (Selected selected : selection.methods()) {
      String obstacle = selected.needsWeaving() ? obstacle(selected.method) : null;
      if (obstacle != null) {
        selection.faults.add(
            selected.reasons().get(0) + " selects " + selected.method + ", which " + obstacle);
      }
    }
    return selection;
  }

  private static @Nullable String obstacle(Declaration method) {
    if (Jdk.owns(method.owner)) {
      return "is part of the JDK and cannot be woven. Select a method of the application.";
    }
    return Modifier.isNative(method.access)
        ? "is native and cannot be woven. Select the method that calls it."
        : null;
  }

  private boolean isOwn(Declaration method) {
    return method.owner.equals(className);
  }

  private boolean isInherited(Declaration method) {
    return method.isVirtual() && method.canBeOverriddenIn(className) && !Jdk.owns(method.owner);
  }

  private void addVirtual(Selected called) {
    selection.heritage.merge(called.method.id, called, Selected::plus);
    add(called.on(lineage.implementation(called.method)));
  }

  private void add(Selected selected) {
    Declaration method = selected.method;
    if (method.isVirtual()) {
      selection.heritage.merge(method.id, selected, Selected::plus);
    }
    if (isOwn(method)) {
      selection.declared.merge(method.id, selected, Selected::plus);
      return;
    }
    Selected more = selected.beyond(others.apply(method.owner).method(method.id));
    if (more != null) {
      selection.borrowed.merge(method.id, more, Selected::plus);
    }
  }
}
