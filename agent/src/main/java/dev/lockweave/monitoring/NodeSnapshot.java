package dev.lockweave.monitoring;

import dev.lockweave.invocation.LockedMethodFactory;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockSnapshot;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The state of this node at one moment. Its status and its metrics are both made from this. */
public final class NodeSnapshot {
  final Instant takenAt = Instant.now();
  final Settings settings;
  final Map<Rule, SortedMap<String, List<String>>> matched;
  final LockSnapshot lockSnapshot;

  /** The adopted annotations that no loaded method carries. */
  final List<String> unusedAnnotations;

  /** By lock name. */
  final SortedMap<String, LockMetrics> metricsByName = new TreeMap<>();

  /** Takes each rule in force with its methods, and each method with its arguments' names. */
  public NodeSnapshot(
      Settings settings,
      Map<Rule, SortedMap<String, List<String>>> matched,
      LockedMethodFactory methodFactory,
      LockManager locks) {
    this.settings = settings;
    this.matched = matched;
    this.unusedAnnotations =
        settings.unusedAdoptions().stream()
            .map(unused -> unused.annotation)
            .collect(Collectors.toList());
    this.lockSnapshot = locks.snapshot();
    matched
        .keySet()
        .forEach(rule -> metricsByName.put(rule.name, methodFactory.metrics(rule.name)));
  }
}
