package dev.lockweave.bench;

import java.util.Collection;
import java.util.function.ToDoubleFunction;

/** The median of some rounds, with the least and the greatest. */
record MedianRange(double median, double min, double max) {
  static <T> MedianRange of(Collection<T> rounds, ToDoubleFunction<T> figure) {
    double[] sorted = rounds.stream().mapToDouble(figure).sorted().toArray();
    int last = sorted.length - 1;
    return new MedianRange(
        (sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
  }

  @Override
  public String toString() {
    return MarkdownReport.number(median)
        + " ("
        + MarkdownReport.number(min)
        + " to "
        + MarkdownReport.number(max)
        + ")";
  }
}
