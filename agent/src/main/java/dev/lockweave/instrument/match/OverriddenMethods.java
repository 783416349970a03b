package dev.lockweave.instrument.match;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What rules select in a class that overrides every method of its supertypes, bridges included, as
 * a proxy does. It needs no class file of that class.
 */
public final class OverriddenMethods {
  private OverriddenMethods() {}

  /** The supertypes' selected methods, by the name and descriptor of the method that overrides. */
  public static Map<String, MatchedMethod> of(MethodMatcher matcher, List<String> supertypes) {
    Map<String, MatchedMethod> selected = new HashMap<>();
    for (String type : supertypes) {
      Map<String, MatchedMethod> overridable = matcher.match(type).overridable;
      if (!hasRule(overridable) || isAnnotation(matcher, type)) {
        continue;
      }
      ClassHierarchy hierarchy = new ClassHierarchy(matcher.catalog(), type);
      for (MethodDeclaration method : hierarchy.methods()) {
        MatchedMethod matched =
            method.isVirtual() ? overridable.get(hierarchy.implementation(method).id) : null;
        MatchedMethod byRules = matched == null ? null : matched.withoutHooks();
        if (byRules != null) {
          selected.merge(method.name + method.descriptor, byRules, MatchedMethod::plus);
        }
      }
    }
    return selected;
  }

  private static boolean hasRule(Map<String, MatchedMethod> methods) {
    for (MatchedMethod matched : methods.values()) {
      if (matched.hasRule()) {
        return true;
      }
    }
    return false;
  }

  /** A wildcard may match an annotation's elements, which are values and have no body to lock. */
  private static boolean isAnnotation(MethodMatcher matcher, String type) {
    return matcher.catalog().directSupertypes(type).contains("java.lang.annotation.Annotation");
  }
}
