package dev.lockweave.report;

import dev.lockweave.call.Sites;
import dev.lockweave.hold.Census;
import dev.lockweave.hold.Locks;
import dev.lockweave.hold.Tally;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.Settings;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** This node at one moment: what its status and its metrics are both made from. */
public final class Reading {
  final Settings settings;
  final Map<Rule, SortedMap<String, List<String>>> matched;
  final Census census;

  /** The adopted annotations that no loaded method carries. */
  final List<String> unusedAnnotations;

  /** By lock name. */
  final SortedMap<String, Tally> tallies = new TreeMap<>();

  /** Takes each rule in force with its methods, and each method with its arguments' names. */
  public Reading(
      Settings settings,
      Map<Rule, SortedMap<String, List<String>>> matched,
      Sites sites,
      Locks locks) {
    this.settings = settings;
    this.matched = matched;
    this.unusedAnnotations =
        settings.unusedAdoptions().stream()
            .map(unused -> unused.annotation)
            .collect(Collectors.toList());
    this.census = new Census(locks);
    matched.keySet().forEach(rule -> tallies.put(rule.name, sites.tally(rule.name)));
  }
}
