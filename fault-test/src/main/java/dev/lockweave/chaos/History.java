package dev.lockweave.chaos;

import dev.lockweave.chaos.Lock.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every call's stay in its method, and the check that no two broke each other's lock. */
final class History {
  /** One call in its method, on one key. */
  record Stay(String call, Kind kind, String key, long from, long until) {}

  private final List<Stay> stays = new ArrayList<>();
  private final Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);

  /**
   * Adds one worker's journal. The stays of calls that were told of a loss are left out. So is one
   * that a kill cut short, if it began before {@code calmSince}: it may have lost its lock to the
   * fault before, with no time left to be told.
   */
  void add(String worker, Stream<String> journal, long calmSince, long killedAt) {
    Map<String, String[]> entries = new HashMap<>();
    Map<String, Long> exits = new HashMap<>();
    journal
        .map(line -> line.split(" "))
        .forEach(
            event -> {
              switch (event[0]) {
                case "in" -> entries.put(event[1], event);
                case "out" -> exits.put(event[1], Long.parseLong(event[2]));
                case "told" -> {
                  Outcome outcome = Outcome.valueOf(event[2]);
                  outcomes.merge(outcome, 1L, Long::sum);
                  String[] entry = entries.remove(event[1]);
                  if (entry != null && outcome != Outcome.LOST) {
                    add(worker, entry, exits.remove(event[1]));
                  }
                }
                default -> throw new IllegalArgumentException(String.join(" ", event));
              }
            });
    entries.values().stream()
        .filter(entry -> Long.parseLong(entry[2]) >= calmSince)
        .forEach(entry -> add(worker, entry, exits.getOrDefault(entry[1], killedAt)));
  }

  private void add(String worker, String[] entry, long until) {
    Kind kind = Kind.valueOf(entry[3]);
    for (String key : entry[4].split(",")) {
      stays.add(
          new Stay(
              worker + "/" + entry[1],
              kind,
              kind.lock + ":" + key,
              Long.parseLong(entry[2]),
              until));
    }
  }

  long calls(Outcome outcome) {
    return outcomes.getOrDefault(outcome, 0L);
  }

  /** Each entry that the calls already inside should have ruled out. */
  List<String> overlaps() {
    List<String> overlaps = new ArrayList<>();
    Map<String, List<Stay>> insideByKey = new HashMap<>();
    stays.sort(Comparator.comparingLong(Stay::from));
    for (Stay stay : stays) {
      List<Stay> inside = insideByKey.computeIfAbsent(stay.key(), key -> new ArrayList<>());
      inside.removeIf(earlier -> earlier.until() <= stay.from());
      if (!stay.kind().mayJoin(inside.stream().map(Stay::kind).toList())) {
        overlaps.add(stay + " began during " + inside);
      }
      inside.add(stay);
    }
    return overlaps;
  }
}
