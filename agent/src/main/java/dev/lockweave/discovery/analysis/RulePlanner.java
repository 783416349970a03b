package dev.lockweave.discovery.analysis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Chooses a name and a key for each racing method. Methods that race on the same rows exclude each
 * other only if they share the name and make their keys from the same columns.
 */
public final class RulePlanner {
  private RulePlanner() {}

  /** In the order of their names, so that methods with several rules take them in one order. */
  public static List<ProposedRule> plan(List<RacingMethod> races) {
    Map<List<RacingMethod>, List<String>> keyColumns = new LinkedHashMap<>();
    Map<String, Set<List<String>>> locksByTable = new HashMap<>();
    for (List<RacingMethod> group : conflictingGroups(races)) {
      List<String> columns = keyColumns(group);
      keyColumns.put(group, columns);
      locksByTable.computeIfAbsent(group.get(0).table, table -> new HashSet<>()).add(columns);
    }
    Map<String, ProposedRule> rules = new TreeMap<>();
    keyColumns.forEach(
        (group, columns) -> {
          String table = group.get(0).table;
          boolean isOnlyLock = Objects.requireNonNull(locksByTable.get(table)).size() == 1;
          String name =
              isOnlyLock || columns.isEmpty() ? table : table + "." + String.join("-", columns);
          for (RacingMethod race : group) {
            ProposedRule rule = new ProposedRule(name, race, columns, whyNoKey(race, group));
            ProposedRule same =
                rules.putIfAbsent(name + " " + race.method.pattern + " " + rule.expressions, rule);
            if (same != null) {
              same.races.add(race);
            }
          }
        });
    return new ArrayList<>(rules.values());
  }

  private static List<List<RacingMethod>> conflictingGroups(List<RacingMethod> races) {
    List<List<RacingMethod>> groups = new ArrayList<>();
    for (RacingMethod race : races) {
      List<RacingMethod> merged = new ArrayList<>();
      for (Iterator<List<RacingMethod>> each = groups.iterator(); each.hasNext(); ) {
        List<RacingMethod> group = each.next();
        if (group.stream().anyMatch(race::conflictsWith)) {
          merged.addAll(group);
          each.remove();
        }
      }
      merged.add(race);
      groups.add(merged);
    }
    return groups;
  }

  /** A part of a row's key makes a wider lock than the whole, but never a wrong one. */
  private static List<String> keyColumns(List<RacingMethod> group) {
    List<String> columns = new ArrayList<>(group.get(0).columnsWithKey());
    group.forEach(race -> columns.retainAll(race.columnsWithKey()));
    Predicate<String> picksRow =
        column -> group.stream().allMatch(race -> race.updateKeyColumns.contains(column));
    if (group.get(0).claimedColumns == null && columns.stream().anyMatch(picksRow)) {
      columns.removeIf(picksRow.negate());
    }
    // 'each' takes single values, so only one column can be used with it.
    for (String column : columns) {
      if (group.stream().anyMatch(race -> race.key(column).givesSeveralValues())) {
        return new ArrayList<>(Collections.singleton(column));
      }
    }
    return columns;
  }

  private static String whyNoKey(RacingMethod race, List<RacingMethod> group) {
    if (race.rowKeyColumns().isEmpty()) {
      return "the statements are about the same rows in every call";
    } else if (race.columnsWithKey().isEmpty()) {
      return "no argument matched " + String.join(" or ", race.rowKeyColumns()) + " in every call";
    }
    String other =
        group.stream()
            .filter(each -> Collections.disjoint(each.columnsWithKey(), race.columnsWithKey()))
            .map(each -> each.method.pattern)
            .findFirst()
            .orElse("another method");
    return other
        + " races on the same rows, and has no argument for "
        + String.join(" or ", race.columnsWithKey());
  }
}
