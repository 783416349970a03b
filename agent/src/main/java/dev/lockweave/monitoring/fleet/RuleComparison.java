package dev.lockweave.monitoring.fleet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * Compares two nodes' rules, method by method: two methods may well reach one key by different
 * expressions, and two applications may use one lock name under different prefixes.
 */
final class RuleComparison {
  private static final List<String> NAMES_UNKNOWN = Collections.emptyList();

  private final NodeStatus one;
  private final NodeStatus other;
  private final BiConsumer<RuleStatus, RuleStatus> mismatches;

  private RuleComparison(
      NodeStatus one, NodeStatus other, BiConsumer<RuleStatus, RuleStatus> mismatches) {
    this.one = one;
    this.other = other;
    this.mismatches = mismatches;
  }

  /** Reports each pair of rules that should exclude each other but may not. */
  static void of(NodeStatus one, NodeStatus other, BiConsumer<RuleStatus, RuleStatus> mismatches) {
    RuleComparison both = new RuleComparison(one, other, mismatches);
    both.compare(rule -> rule.arguments.keySet(), method -> (a, b) -> agree(a, b, method));
    both.compare(rule -> rule.selects, pattern -> RuleComparison::mayAgree);
    both.compare(
        rule -> Collections.singleton(rule.keyDefinition.prefix),
        prefix -> (a, b) -> a.keyDefinition.partCount() == b.keyDefinition.partCount());
  }

  /**
   * Groups the rules by subject: a method, a pattern or a key prefix. Where both nodes have rules
   * for a subject, at least one pair must agree, and so must rules of the same name.
   */
  private void compare(
      Function<RuleStatus, Collection<String>> subjects,
      Function<String, BiPredicate<RuleStatus, RuleStatus>> test) {
    Map<String, List<RuleStatus>> theirs = index(other, subjects);
    index(one, subjects)
        .forEach(
            (subject, ours) -> {
              List<RuleStatus> others = theirs.get(subject);
              if (others != null) {
                compare(ours, others, test.apply(subject));
              }
            });
  }

  private void compare(
      List<RuleStatus> ours, List<RuleStatus> theirs, BiPredicate<RuleStatus, RuleStatus> agree) {
    List<String> agreed = new ArrayList<>();
    for (RuleStatus our : ours) {
      if (theirs.stream().anyMatch(their -> agree.test(our, their))) {
        agreed.add(our.name);
      }
    }
    for (RuleStatus our : ours) {
      for (RuleStatus their : theirs) {
        if (agreed.isEmpty() || (our.name.equals(their.name) && !agreed.contains(our.name))) {
          mismatches.accept(our, their);
        }
      }
    }
  }

  private static Map<String, List<RuleStatus>> index(
      NodeStatus node, Function<RuleStatus, Collection<String>> subjects) {
    Map<String, List<RuleStatus>> index = new TreeMap<>();
    for (RuleStatus rule : node.rules) {
      if (!rule.mode.equals("off")) {
        subjects
            .apply(rule)
            .forEach(s -> index.computeIfAbsent(s, k -> new ArrayList<>()).add(rule));
      }
    }
    return index;
  }

  private static boolean agree(RuleStatus one, RuleStatus other, String method) {
    return agree(
        one.keyDefinition,
        one.arguments.getOrDefault(method, NAMES_UNKNOWN),
        other.keyDefinition,
        other.arguments.getOrDefault(method, NAMES_UNKNOWN));
  }

  /** Compares rules with the same pattern, whose classes a node may not have loaded yet. */
  private static boolean mayAgree(RuleStatus one, RuleStatus other) {
    return agree(
            one.keyDefinition, anyArgumentNames(one), other.keyDefinition, anyArgumentNames(other))
        || (one.keyDefinition.hasSameShape(other.keyDefinition)
            && one.keyDefinition
                .canonicalKey(NAMES_UNKNOWN)
                .equals(other.keyDefinition.canonicalKey(NAMES_UNKNOWN)));
  }

  private static List<String> anyArgumentNames(RuleStatus rule) {
    return rule.arguments.values().stream().findFirst().orElse(NAMES_UNKNOWN);
  }

  private static boolean agree(
      KeyDefinition one, List<String> oneNames, KeyDefinition other, List<String> otherNames) {
    String ours = one.canonicalKey(oneNames.isEmpty() ? otherNames : oneNames);
    String theirs = other.canonicalKey(otherNames.isEmpty() ? oneNames : otherNames);
    // A name cannot be compared with a position until its node has loaded the method.
    boolean undecided =
        (oneNames.isEmpty() || otherNames.isEmpty())
            && countPositionalArguments(ours) != countPositionalArguments(theirs);
    return one.hasSameShape(other) && (undecided || ours.equals(theirs));
  }

  private static int countPositionalArguments(String canonicalKey) {
    return canonicalKey.split("args\\[", -1).length - 1;
  }
}
