package dev.lockweave.instrument.match;

import dev.lockweave.expression.Template;
import dev.lockweave.rules.AdoptionRule;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The annotations that select a method, and the rules that they stand for. */
final class RuleAnnotations {
  private static final Set<String> BUILT_IN =
      Collections.unmodifiableSet(
          new HashSet<>(
              Arrays.asList(
                  "dev.lockweave.DistributedLock",
                  "dev.lockweave.DistributedLock$List",
                  "dev.lockweave.PreventRepeat")));

  private final Settings settings;
  private final Set<String> types = new HashSet<>(BUILT_IN);

  RuleAnnotations(Settings settings) {
    this.settings = settings;
    for (AdoptionRule adoption : settings.adoptions) {
      types.add(adoption.annotation);
    }
  }

  Set<String> types() {
    return types;
  }

  /**
   * The reasons that one annotation gives for selecting its method.
   *
   * @throws RulesException if the annotation is invalid
   */
  List<MatchReason> reasons(
      MethodDeclaration method, String type, Map<String, Object> written, ClassCatalog catalog) {
    Map<String, Object> attributes =
        BUILT_IN.contains(type) ? new HashMap<>() : catalog.annotationDefaults(type);
    attributes.putAll(written);
    if (!BUILT_IN.contains(type) && !method.parameterAnnotations.isEmpty()) {
      attributes.put(Template.PARAMETER_ANNOTATIONS, parameterAnnotations(method, catalog));
    }
    if (!BUILT_IN.contains(type) && !method.isAbstract()) {
      attributes.put(Template.NAMES_IN_SPRING, namesInSpring(method, catalog));
    }
    List<MatchReason> reasons = new ArrayList<>();
    for (Rule rule : settings.rulesForAnnotation(type, attributes, method.owner, method.name)) {
      reasons.add(MatchReason.ofAnnotation(rule, method));
    }
    return reasons;
  }

  /** Spring 6.1 dropped its class that reads names from the debugging information. */
  private static List<String> namesInSpring(MethodDeclaration method, ClassCatalog catalog) {
    boolean isHidden =
        !method.hasNamesForReflection
            && catalog.header("org.springframework.core.DefaultParameterNameDiscoverer") != null
            && catalog.header("org.springframework.core.LocalVariableTableParameterNameDiscoverer")
                == null;
    return isHidden ? Collections.emptyList() : method.argumentNames;
  }

  private static List<Object> parameterAnnotations(MethodDeclaration method, ClassCatalog catalog) {
    List<Object> parameters = new ArrayList<>();
    for (Map<String, Map<String, Object>> written : method.parameterAnnotations) {
      Map<String, Map<String, Object>> withDefaults = new HashMap<>();
      written.forEach(
          (type, attributes) ->
              withDefaults.computeIfAbsent(type, catalog::annotationDefaults).putAll(attributes));
      parameters.add(withDefaults);
    }
    return parameters;
  }

  /** The name of the lock, which is known even if the annotation is invalid. */
  static String lockName(MethodDeclaration method, String type, Map<String, Object> attributes) {
    String name = BUILT_IN.contains(type) ? attributes.getOrDefault("name", "").toString() : "";
    return name.isEmpty() ? MethodPattern.dotted(method.owner) + "#" + method.name : name;
  }
}
