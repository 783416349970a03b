package dev.lockweave.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects mistakes, so that one run reports all of them. */
final class MistakeCollector {
  private static final int MAX_SHOWN = 100;

  /** By message, because a mistake in an anchored map is met once for each alias. */
  private final Map<String, Mistake> found = new LinkedHashMap<>();

  private int count;

  void add(Mistake mistake) {
    count++;
    found.putIfAbsent(mistake.getMessage(), mistake);
  }

  /** The number of mistakes added, repeats included. Compare it before and after a step. */
  int count() {
    return count;
  }

  void attempt(Runnable step) {
    try {
      step.run();
    } catch (Mistake mistake) {
      add(mistake);
    }
  }

  RulesException toException() {
    List<Mistake> inOrder = new ArrayList<>(found.values());
    inOrder.sort(Comparator.comparingInt(mistake -> mistake.line));
    List<String> lines = new ArrayList<>();
    for (Mistake mistake : inOrder.subList(0, Math.min(inOrder.size(), MAX_SHOWN))) {
      lines.add(mistake.printable());
    }
    if (inOrder.size() > MAX_SHOWN) {
      lines.add("There are " + (inOrder.size() - MAX_SHOWN) + " more mistakes.");
    }
    return new RulesException(lines);
  }
}
