package dev.lockweave.cli;

import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.ClassFile;
import dev.lockweave.cli.scan.ApplicationScanner;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "scan",
    description =
        "Draft rules, on standard output, from an application's classes, without running it.")
final class ScanCommand implements Callable<Integer> {
  private static final int MAX_PACKAGES_NAMED = 5;

  @Spec
  @SuppressWarnings("NullAway.Init")
  CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "APP",
      description = "Jars, wars, ears or class folders.")
  List<Path> paths = new ArrayList<>();

  @Option(names = "--libraries", description = "Scan the bundled libraries too.")
  boolean libraries;

  @Option(
      names = "--package",
      paramLabel = "NAME",
      description = "Scan only this package and those below it, in libraries too. Repeatable.")
  List<String> packages = new ArrayList<>();

  @Option(names = "--json", description = "Print the findings as JSON.")
  boolean json;

  @Override
  public Integer call() {
    ApplicationScanner scan = scan();
    PrintWriter out = spec.commandLine().getOut();
    out.println(json ? scan.json() : String.join(System.lineSeparator(), scan.yaml()));
    out.flush();
    if (!scan.invalid().isEmpty()) {
      throw new CommandException(
          "The draft leaves out what could not be read:\n" + String.join("\n", scan.invalid()));
    }
    return Cli.FINE;
  }

  private ApplicationScanner scan() {
    try (ProgressLine progress = ProgressLine.onTerminal(spec.commandLine().getErr());
        ApplicationClasses application =
            ApplicationClasses.open(paths, libraries || !packages.isEmpty())) {
      List<ClassFile> chosen = new ArrayList<>(application.classes());
      if (!packages.isEmpty()) {
        chosen.removeIf(
            file -> packages.stream().noneMatch(name -> file.name.startsWith(name + ".")));
      }
      if (chosen.isEmpty()) {
        throw new CommandException(
            "There are no classes in "
                + (packages.isEmpty() ? paths : packages)
                + "."
                + packageSuggestion());
      }
      return new ApplicationScanner(application, chosen, progress.counting(chosen.size()));
    }
  }

  /** Someone without the source does not know the application's package either. */
  private String packageSuggestion() {
    try (ApplicationClasses whole = ApplicationClasses.open(paths, true)) {
      List<String> found = whole.packages();
      return found.isEmpty()
          ? ""
          : " Name its own code with --package, or scan every library with --libraries."
              + " The likeliest packages: "
              + String.join(", ", found.subList(0, Math.min(found.size(), MAX_PACKAGES_NAMED)));
    }
  }
}
