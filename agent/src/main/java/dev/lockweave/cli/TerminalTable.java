package dev.lockweave.cli;

import dev.lockweave.text.Printable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** Columns for a terminal. Every cell and note is escaped, since most are users' text. */
final class TerminalTable {
  /** A longer cell is shown in full, but does not widen the other rows. */
  private static final int MAX_COLUMN_WIDTH = 60;

  private final int[] widths;
  private final List<List<String>> lines = new ArrayList<>();

  TerminalTable(String... headings) {
    widths = new int[headings.length];
    row((Object[]) headings);
  }

  void row(Object... values) {
    List<String> cells =
        Arrays.stream(values)
            .map(value -> Printable.text(value.toString()))
            .collect(Collectors.toList());
    Arrays.setAll(
        widths, i -> Math.max(widths[i], Math.min(cells.get(i).length(), MAX_COLUMN_WIDTH)));
    lines.add(cells);
  }

  /** An indented line under the last row. */
  void note(String text) {
    lines.add(Collections.singletonList("    " + Printable.text(text)));
  }

  void print(PrintWriter out) {
    for (List<String> cells : lines) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < cells.size() - 1; i++) {
        line.append(cells.get(i)).append("  ");
        for (int width = cells.get(i).length(); width < widths[i]; width++) {
          line.append(' ');
        }
      }
      out.println(line.append(cells.get(cells.size() - 1)));
    }
  }
}
