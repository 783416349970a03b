package dev.lockweave.bench;

import java.util.Collection;
import java.util.function.ToDoubleFunction;

/** The median of some rounds, with the least and the greatest. */
record Spread(double median, double min, double max) {
  static <T> Spread of(Collection<T> rounds, ToDoubleFunction<T> figure) {
    double[] sorted = rounds.stream().mapToDouble(figure).sorted().toArray();
    int last = sorted.length - 1;
    return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
  }

  @Override
  public String toString() {
    return Markdown.number(median)
        + " ("
        + Markdown.number(min)
        + " to "
        + Markdown.number(max)
        + ")";
  }
}
