package dev.lockweave.rules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers what is wrong, so that one run reports all of it. */
final class Mistakes {
  private static final int MOST_SHOWN = 100;

  /** By message, because a mistake in an anchored map is met once for each alias. */
  private final Map<String, Mistake> found = new LinkedHashMap<>();

  private int count;

  void add(Mistake mistake) {
    count++;
    found.putIfAbsent(mistake.getMessage(), mistake);
  }

  /** How many times a mistake was met: a step was clean if this has not grown. */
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

  RulesException refusal() {
    List<Mistake> inOrder = new ArrayList<>(found.values());
    inOrder.sort(Comparator.comparingInt(mistake -> mistake.line));
    List<String> lines = new ArrayList<>();
    for (Mistake mistake : inOrder.subList(0, Math.min(inOrder.size(), MOST_SHOWN))) {
      lines.add(mistake.printable());
    }
    if (inOrder.size() > MOST_SHOWN) {
      lines.add("There are " + (inOrder.size() - MOST_SHOWN) + " more mistakes.");
    }
    return new RulesException(lines);
  }
}
