package dev.lockweave.rules;

import dev.lockweave.expression.CanonicalKey;
import dev.lockweave.expression.Expression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Which methods one set of rules locks, and under which keys. A reload is unsafe if a method loses
 * one key and gains another, because a call under the old key does not exclude one under the new.
 */
final class EnforcedKeys {
  private final String user;
  private final Map<Rule, ? extends Map<String, List<String>>> matched;
  private final Map<String, Map<List<?>, Rule>> rulesByMethodAndKey = new TreeMap<>();
  private final List<KeyedPattern> patterns = new ArrayList<>();
  private final Map<List<?>, List<MethodPattern>> patternsByKey = new HashMap<>();

  EnforcedKeys(Settings settings, Map<Rule, ? extends Map<String, List<String>>> matched) {
    this.user = settings.user == null ? "" : settings.user.text;
    this.matched = matched;
    matched.forEach(
        (rule, methods) -> {
          if (rule.mode == RuleMode.ENFORCE) {
            methods.forEach(
                (method, names) ->
                    rulesByMethodAndKey
                        .computeIfAbsent(method, absent -> new LinkedHashMap<>())
                        .put(key(rule, names), rule));
          }
        });
    for (Rule rule : settings.enforcedRules()) {
      List<?> key = key(rule, Collections.emptyList());
      patternsByKey.computeIfAbsent(key, absent -> new ArrayList<>()).addAll(rule.methods);
      rule.methods.forEach(method -> patterns.add(new KeyedPattern(rule, key, method)));
    }
  }

  private List<?> key(Rule rule, List<String> argumentNames) {
    return Arrays.asList(
        rule.name,
        LockTypeChecks.family(rule.type),
        rule.hasExactKey(),
        rule.hasExactKey()
            ? CanonicalKey.ofExactKey(rule.key.get(0).text, user)
            : CanonicalKey.of(
                texts(rule.key), texts(rule.each), rule.digestsArguments(), user, argumentNames));
  }

  private static List<String> texts(List<Expression> expressions) {
    return expressions.stream().map(Expression::toString).collect(Collectors.toList());
  }

  List<KeyConflict> conflictsWith(EnforcedKeys next) {
    List<KeyConflict> conflicts = conflictsOnMethods(next);
    conflicts.addAll(conflictsOnPatterns(next));
    return conflicts;
  }

  /**
   * A new key on a method is paired with one rule that the method loses: the one of the same name,
   * else the narrowest. Keeping that one is enough, so any other can still be removed.
   */
  private List<KeyConflict> conflictsOnMethods(EnforcedKeys next) {
    List<KeyConflict> conflicts = new ArrayList<>();
    rulesByMethodAndKey.forEach(
        (method, before) -> {
          Map<List<?>, Rule> after =
              next.rulesByMethodAndKey.getOrDefault(method, Collections.emptyMap());
          List<Rule> lost = onlyIn(before, after);
          for (Rule gained : onlyIn(after, before)) {
            lost.stream()
                .min(
                    Comparator.comparing((Rule rule) -> !rule.name.equals(gained.name))
                        .thenComparing(rule -> methodsOf(rule).size()))
                .ifPresent(rule -> conflicts.add(new KeyConflict(rule, gained)));
          }
        });
    return conflicts;
  }

  private static List<Rule> onlyIn(Map<List<?>, Rule> rules, Map<List<?>, Rule> others) {
    Map<List<?>, Rule> rest = new LinkedHashMap<>(rules);
    rest.keySet().removeAll(others.keySet());
    return new ArrayList<>(rest.values());
  }

  /** Judges by their text the rules whose classes this node does not have, as other nodes may. */
  private List<KeyConflict> conflictsOnPatterns(EnforcedKeys next) {
    List<KeyConflict> conflicts = new ArrayList<>();
    List<KeyedPattern> lostPatterns = patternsNotIn(next);
    for (KeyedPattern gained : next.patternsNotIn(this)) {
      Set<String> gainedMethods = next.methodsOf(gained.rule);
      for (KeyedPattern lost : lostPatterns) {
        Set<String> lostMethods = methodsOf(lost.rule);
        if (lost.key.equals(gained.key) || !Collections.disjoint(lostMethods, gainedMethods)) {
          continue;
        }
        boolean sameName = lost.rule.name.equals(gained.rule.name);
        boolean conflicting;
        if (lost.method.overlaps(gained.method)) {
          MethodPattern common = intersection(lost.method, gained.method);
          conflicting =
              !next.locks(common, lost.key)
                  && !locks(common, gained.key)
                  && (sameName
                      || lostPatterns.stream()
                          .noneMatch(
                              other ->
                                  other.rule.name.equals(gained.rule.name)
                                      && !other.key.equals(gained.key)
                                      && covers(other.method, common)));
        } else {
          // One of the two may name a supertype of the other's class.
          conflicting = sameName && (lostMethods.isEmpty() || gainedMethods.isEmpty());
        }
        if (conflicting) {
          conflicts.add(new KeyConflict(lost.rule, gained.rule));
        }
      }
    }
    return conflicts;
  }

  private Set<String> methodsOf(Rule rule) {
    Map<String, List<String>> methods = matched.get(rule);
    return methods == null ? Collections.emptySet() : methods.keySet();
  }

  private List<KeyedPattern> patternsNotIn(EnforcedKeys other) {
    return patterns.stream()
        .filter(pattern -> !other.locks(pattern.method, pattern.key))
        .collect(Collectors.toList());
  }

  private boolean locks(MethodPattern method, List<?> key) {
    return patternsByKey.getOrDefault(key, Collections.emptyList()).stream()
        .anyMatch(pattern -> covers(pattern, method));
  }

  private static boolean covers(MethodPattern wide, MethodPattern narrow) {
    return wide.overlaps(narrow)
        && wide.matchesClass(narrow.className)
        && wide.matchesName(narrow.methodName)
        && (narrow.parameterTypes != null || wide.parameterTypes == null);
  }

  /** The narrower class, name and parameters of two patterns that overlap. */
  private static MethodPattern intersection(MethodPattern a, MethodPattern b) {
    return covers(a, b)
        ? b
        : covers(b, a)
            ? a
            : new MethodPattern(
                a.matchesClass(b.className) ? b.className : a.className,
                a.matchesName(b.methodName) ? b.methodName : a.methodName,
                a.parameterTypes == null ? b.parameterTypes : a.parameterTypes);
  }

  private static final class KeyedPattern {
    final Rule rule;
    final List<?> key;
    final MethodPattern method;

    KeyedPattern(Rule rule, List<?> key, MethodPattern method) {
      this.rule = rule;
      this.key = key;
      this.method = method;
    }
  }
}
