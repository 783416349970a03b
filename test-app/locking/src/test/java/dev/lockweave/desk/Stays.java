package dev.lockweave.desk;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** When the calls of some races were in their method. */
record Stays(List<long[]> spans) {
  static Stays of(Branch.Order... races) {
    return new Stays(
        Stream.of(races)
            .flatMap(race -> Stream.of(race.value().split(" ")))
            .filter(span -> !span.isEmpty())
            .map(span -> Stream.of(span.split(":")).mapToLong(Long::parseLong).toArray())
            .toList());
  }

  int mostAtOnce() {
    TreeMap<Long, Integer> changes = new TreeMap<>();
    for (long[] span : spans) {
      changes.merge(span[0], 1, Integer::sum);
      changes.merge(span[1], -1, Integer::sum);
    }
    int inside = 0;
    int most = 0;
    for (int change : changes.values()) {
      inside += change;
      most = Math.max(most, inside);
    }
    return most;
  }

  boolean overlap(Stays others) {
    return spans.stream()
        .anyMatch(a -> others.spans.stream().anyMatch(b -> a[0] < b[1] && b[0] < a[1]));
  }
}
