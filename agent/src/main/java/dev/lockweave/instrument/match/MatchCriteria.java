package dev.lockweave.instrument.match;

import dev.lockweave.hook.MethodHook;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** What selects methods: the rules of a file, annotations and hooks, indexed by class name. */
public final class MatchCriteria {
  final RuleAnnotations annotations;

  private final Map<String, List<MatchReason>> byClass = new HashMap<>();

  /** Patterns with a wildcard in the class, by the text before it. */
  private final Map<String, List<MatchReason>> byPrefix = new HashMap<>();

  private final int[] prefixLengths;
  private final List<MethodPattern> patterns = new ArrayList<>();
  private final boolean namesJavaClass;

  public MatchCriteria(Settings settings, List<MethodHook> hooks) {
    this.annotations = new RuleAnnotations(settings);
    int rank = 0;
    for (Rule rule : settings.rules) {
      for (MethodPattern pattern : rule.methods) {
        index(pattern, new MatchReason(rule, null, pattern, rank, Collections.emptyList()));
      }
      rank++;
    }
    for (MethodHook hook : hooks) {
      MethodPattern pattern = MethodPattern.parse(hook.method());
      index(pattern, new MatchReason(null, hook, pattern, rank++, Collections.emptyList()));
    }
    this.prefixLengths = byPrefix.keySet().stream().mapToInt(String::length).distinct().toArray();
    this.namesJavaClass = byClass.keySet().stream().anyMatch(name -> name.startsWith("java."));
  }

  private void index(MethodPattern pattern, MatchReason reason) {
    String name = MethodPattern.dotted(pattern.className);
    int star = name.indexOf('*');
    (star < 0 ? byClass : byPrefix)
        .computeIfAbsent(star < 0 ? name : name.substring(0, star), key -> new ArrayList<>())
        .add(reason);
    patterns.add(pattern);
  }

  /** The reasons whose pattern names this class. A wildcard never stands for a class of the JDK. */
  public List<MatchReason> naming(String className) {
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
    if (!naming.isEmpty() && JdkClasses.owns(className)) {
      naming.clear();
    }
    naming.addAll(byClass.getOrDefault(name, Collections.emptyList()));
    return naming;
  }

  /** Whether a class need not even be read. */
  boolean ignores(String className) {
    return !namesJavaClass && className.startsWith("java.");
  }

  /** Whether some pattern could select a method of this name, in whatever class. */
  public boolean couldName(String methodName) {
    return patterns.stream().anyMatch(pattern -> pattern.matchesName(methodName));
  }

  /** The classes that are named without a wildcard and are the JDK's. */
  public Set<String> namedInJdk() {
    Set<String> named = new TreeSet<>(byClass.keySet());
    named.removeIf(name -> !JdkClasses.owns(name));
    return named;
  }

  /** The binary names of the annotations that select methods. */
  public Set<String> annotationTypes() {
    return annotations.types();
  }
}
