package dev.lockweave.cli;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import dev.lockweave.text.Printable;
import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** The {@code --json} option, a mixin for the commands that print a report. */
final class JsonOption {
  @Option(names = "--json", description = "Print the report as JSON.")
  boolean isSet;

  static void print(JsonObject report, PrintWriter out) {
    out.println(Printable.ascii(JsonWriter.string(report)));
  }
}
