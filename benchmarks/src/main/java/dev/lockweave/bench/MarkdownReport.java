package dev.lockweave.bench;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints the report as it is measured. */
final class MarkdownReport {
  private MarkdownReport() {}

  static void table(String heading, String... columns) {
    System.out.println("\n### " + heading + "\n");
    row((Object[]) columns);
    System.out.println("|---" + "|--:".repeat(columns.length - 1) + "|");
  }

  static void row(Object... cells) {
    System.out.println(
        Stream.of(cells)
            .map(cell -> cell instanceof Double figure ? number(figure) : cell.toString())
            .collect(Collectors.joining(" | ", "| ", " |")));
  }

  static String verdict(String target, boolean met) {
    return target + (met ? ": met" : ": **missed**");
  }

  static String number(double value) {
    double size = Math.abs(value);
    return String.format(Locale.ROOT, size >= 100 ? "%,.0f" : size >= 10 ? "%.1f" : "%.2f", value);
  }
}
