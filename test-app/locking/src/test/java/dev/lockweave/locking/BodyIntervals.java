package dev.lockweave.locking;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The start and end times of the method bodies that ran in one or more races. */
record BodyIntervals(List<long[]> intervals) {
  static BodyIntervals of(AppNode.Command... races) {
    return new BodyIntervals(
        Stream.of(races)
            .flatMap(race -> Stream.of(race.value().split(" ")))
            .filter(interval -> !interval.isEmpty())
            .map(interval -> Stream.of(interval.split(":")).mapToLong(Long::parseLong).toArray())
            .toList());
  }

  int maxConcurrent() {
    TreeMap<Long, Integer> changes = new TreeMap<>();
    for (long[] interval : intervals) {
      changes.merge(interval[0], 1, Integer::sum);
      changes.merge(interval[1], -1, Integer::sum);
    }
    int inside = 0;
    int most = 0;
    for (int change : changes.values()) {
      inside += change;
      most = Math.max(most, inside);
    }
    return most;
  }

  boolean overlap(BodyIntervals others) {
    return intervals.stream()
        .anyMatch(a -> others.intervals.stream().anyMatch(b -> a[0] < b[1] && b[0] < a[1]));
  }
}
