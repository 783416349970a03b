package dev.lockweave.instrument.match;

import dev.lockweave.bytecode.ClassNames;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** What selects methods: the rules of a file, annotations and hooks, indexed by class name. */
public final class MatchCriteria {
  final RuleAnnotations annotations;
  private final Map<String, List<MatchReason>> byClass = new HashMap<>();

  /** The patterns with a wildcard in the class name, by the text before that wildcard. */
  private final Map<String, List<MatchReason>> byPrefix = new HashMap<>();

  private final int[] prefixLengths;
  private final List<MethodPattern> patterns = new ArrayList<>();
  private final Set<String> classesNamedByRules = new TreeSet<>();

  /** The packages of the classes that hooks name, such as {@code java.sql}. */
  private final Set<String> hookedPackages = new HashSet<>();

  private final boolean ruleNamesJavaClass;
  private final boolean namesLambdas;

  public MatchCriteria(Settings settings, List<MethodHook> hooks) {
    this.annotations = new RuleAnnotations(settings);
    int order = 0;
    for (Rule rule : settings.rules) {
      for (MethodPattern pattern : rule.methods) {
        index(pattern, MatchReason.ofRule(rule, pattern, order));
        if (!pattern.hasClassWildcard()) {
          classesNamedByRules.add(pattern.dottedClassName);
        }
      }
      order++;
    }
    for (MethodHook hook : hooks) {
      MethodPattern pattern = MethodPattern.parse(hook.method());
      index(pattern, MatchReason.ofHook(hook, pattern, order++));
      hookedPackages.add(ClassNames.packageOf(pattern.className));
    }
    this.prefixLengths = byPrefix.keySet().stream().mapToInt(String::length).distinct().toArray();
    this.ruleNamesJavaClass =
        classesNamedByRules.stream().anyMatch(name -> name.startsWith("java."));
    this.namesLambdas = patterns.stream().anyMatch(MethodPattern::namesLambda);
  }

  private void index(MethodPattern pattern, MatchReason reason) {
    String name = pattern.dottedClassName;
    int star = name.indexOf('*');
    (star < 0 ? byClass : byPrefix)
        .computeIfAbsent(star < 0 ? name : name.substring(0, star), key -> new ArrayList<>())
        .add(reason);
    patterns.add(pattern);
  }

  List<MatchReason> namingMethodsOf(String className) {
    return naming(className, false);
  }

  List<MatchReason> namingLambdasOf(String className) {
    return naming(className, true);
  }

  /** The reasons whose pattern names this class. A wildcard never stands for a class of the JDK. */
  private List<MatchReason> naming(String className, boolean lambdas) {
    String name = MethodPattern.dotted(className);
    List<MatchReason> naming = new ArrayList<>(0);
    for (int length : prefixLengths) {
      String prefix = name.substring(0, Math.min(length, name.length()));
      for (MatchReason reason : byPrefix.getOrDefault(prefix, Collections.emptyList())) {
        if (Objects.requireNonNull(reason.pattern).matchesClass(className)) {
          naming.add(reason);
        }
      }
    }
    if (!naming.isEmpty() && JdkClasses.contains(className)) {
      naming.clear();
    }
    naming.addAll(byClass.getOrDefault(name, Collections.emptyList()));
    if (!naming.isEmpty()) {
      naming.removeIf(reason -> Objects.requireNonNull(reason.pattern).namesLambda() != lambdas);
    }
    return naming;
  }

  boolean namesLambdas() {
    return namesLambdas;
  }

  /** Whether nothing can be selected in a class, so that it need not be read. */
  boolean ignores(String className) {
    return !ruleNamesJavaClass
        && className.startsWith("java.")
        && !hookedPackages.contains(ClassNames.packageOf(className));
  }

  /** Whether some pattern could select a method of this name, in whatever class. */
  public boolean couldName(String methodName) {
    return patterns.stream().anyMatch(pattern -> pattern.matchesName(methodName));
  }

  /** The classes of the JDK that rules name without a wildcard. */
  public Set<String> namedInJdk() {
    Set<String> named = new TreeSet<>(classesNamedByRules);
    named.removeIf(name -> !JdkClasses.contains(name));
    return named;
  }

  /** The binary names of the annotations that select methods. */
  public Set<String> annotationTypes() {
    return annotations.types();
  }
}
