package dev.lockweave.discovery.analysis;

import dev.lockweave.discovery.trace.ArgumentPath;
import dev.lockweave.discovery.trace.ArgumentValues;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Which arguments of one method have held the value of one column, over all the calls seen. */
final class KeyCandidates {
  private static final int MAX_DISTINCT_MATCHES = 32;
  private static final int MAX_COUNTED_VALUES = 10;

  private final String column;

  /** For each value, the expressions that gave it. A key must use one from each of these sets. */
  private final Set<Set<String>> matches = new HashSet<>();

  /** The nearest to the method's first argument come first. */
  private final Map<String, ArgumentPath> paths = new LinkedHashMap<>();

  private final Set<Long> values = new HashSet<>();
  private int mostValuesInOneCall = 1;

  KeyCandidates(String column) {
    this.column = column;
  }

  void addCall(Set<Long> columnValues, ArgumentValues arguments) {
    mostValuesInOneCall = Math.max(mostValuesInOneCall, columnValues.size());
    for (long value : columnValues) {
      Map<String, ArgumentPath> found = new LinkedHashMap<>();
      for (ArgumentPath path : arguments.pathsTo(value)) {
        if (path.canBeShownFor(column)) {
          found.put(path.expression(), path);
        }
      }
      if (found.isEmpty() ? arguments.isComplete() : matches.size() < MAX_DISTINCT_MATCHES) {
        matches.add(new HashSet<>(found.keySet()));
        found.forEach(paths::putIfAbsent);
      }
      if (values.size() < MAX_COUNTED_VALUES) {
        values.add(value);
      }
    }
  }

  /** The fewest expressions that together gave every value, or none if some value had no source. */
  List<String> expressions() {
    List<Set<String>> unmet = new ArrayList<>(matches);
    Set<String> chosen = new HashSet<>();
    while (!unmet.isEmpty()) {
      Optional<String> best =
          paths.keySet().stream()
              .max(
                  Comparator.<String>comparingLong(
                          path -> unmet.stream().filter(match -> match.contains(path)).count())
                      .thenComparing(this::resemblesColumn));
      if (!best.isPresent()
          || chosen.size() == mostValuesInOneCall
          || !unmet.removeIf(match -> match.contains(best.get()))) {
        return Collections.emptyList();
      }
      chosen.add(best.get());
    }
    return paths.keySet().stream().filter(chosen::contains).collect(Collectors.toList());
  }

  /** Whether a call can be about several rows, so that the rule needs {@code each}. */
  boolean givesSeveralValues() {
    List<String> expressions = expressions();
    return expressions.size() > 1
        || expressions.stream().anyMatch(text -> path(text).isInCollection);
  }

  /** Other expressions that would have done as well in every call. */
  List<String> alternatives() {
    List<String> others = new ArrayList<>(paths.keySet());
    others.removeIf(path -> !matches.stream().allMatch(match -> match.contains(path)));
    others.removeAll(expressions());
    return others;
  }

  boolean canBeNull(String expression) {
    return path(expression).canBeNull && !path(expression).isInCollection;
  }

  /** Counted up to 10. */
  int distinctValues() {
    return values.size();
  }

  boolean namesAgree() {
    return expressions().stream().allMatch(this::resemblesColumn);
  }

  /** A column that always had one value may have equalled an argument by chance. */
  boolean isConvincing() {
    return values.size() > mostValuesInOneCall || namesAgree();
  }

  private boolean resemblesColumn(String expression) {
    return path(expression).resembles(column);
  }

  private ArgumentPath path(String expression) {
    return Objects.requireNonNull(paths.get(expression));
  }
}
