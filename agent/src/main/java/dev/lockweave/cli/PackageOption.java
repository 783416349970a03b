package dev.lockweave.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --package} option, a mixin for the commands that draft rules. */
final class PackageOption {
  @Option(
      names = "--package",
      paramLabel = "NAME",
      description = "Look only at this package and those below it, in libraries too. Repeatable.")
  List<String> names = new ArrayList<>();
}
