package dev.lockweave.instrument;

import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.MethodDeclaration;
import dev.lockweave.rules.Rule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The methods with a body that each rule selects, with the names of their arguments. */
final class MethodsByRule {
  private final List<Rule> fileRules;
  private final Map<Rule, Map<String, List<String>>> methods = new ConcurrentHashMap<>();

  MethodsByRule(List<Rule> fileRules) {
    this.fileRules = fileRules;
  }

  void addAll(ClassMatch match) {
    for (MatchedMethod matched : match.methods()) {
      matched
          .matches()
          .forEach(
              rule ->
                  add(rule.rule, matched.method, rule.argumentNames, !matched.method.isAbstract()));
    }
  }

  /** Returns whether the method is implemented and is new for this rule. */
  boolean add(
      Rule rule, MethodDeclaration method, List<String> argumentNames, boolean isImplemented) {
    Map<String, List<String>> ofRule =
        methods.computeIfAbsent(rule, absent -> new ConcurrentHashMap<>());
    return isImplemented && ofRule.putIfAbsent(method.toString(), argumentNames) == null;
  }

  /** The file's rules in order, and then the annotations that have been found. */
  Map<Rule, SortedMap<String, List<String>>> toMap() {
    Map<Rule, SortedMap<String, List<String>>> all = new LinkedHashMap<>();
    fileRules.forEach(rule -> all.put(rule, new TreeMap<>()));
    methods.forEach((rule, ofRule) -> all.put(rule, new TreeMap<>(ofRule)));
    return all;
  }
}
