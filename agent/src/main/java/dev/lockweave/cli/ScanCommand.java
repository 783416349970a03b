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
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "scan",
    description =
        "Draft rules, on standard output, from an application's classes, without running it.")
final class ScanCommand implements Callable<Integer> {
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

  @Mixin final PackageOption packages = new PackageOption();

  @Mixin final JsonOption json = new JsonOption();

  @Override
  public Integer call() {
    ApplicationScanner scan = scan();
    PrintWriter out = spec.commandLine().getOut();
    if (json.isSet) {
      JsonOption.print(scan.json(), out);
    } else {
      scan.yaml().forEach(out::println);
    }
    out.flush();
    if (!scan.invalid().isEmpty()) {
      throw new CommandException(
          "The draft leaves out what could not be read:\n" + String.join("\n", scan.invalid()));
    }
    return Cli.FINE;
  }

  private ApplicationScanner scan() {
    boolean withLibraries = libraries || !packages.names.isEmpty();
    try (ProgressLine progress = ProgressLine.onTerminal(spec.commandLine().getErr());
        ApplicationClasses application = ApplicationClasses.open(paths, withLibraries)) {
      List<ClassFile> chosen =
          new ArrayList<>(withLibraries ? application.classes() : application.ownClasses());
      if (!packages.names.isEmpty()) {
        chosen.removeIf(
            file -> packages.names.stream().noneMatch(name -> file.name.startsWith(name + ".")));
      }
      if (chosen.isEmpty()) {
        throw new CommandException(
            ("There are no classes in "
                    + (packages.names.isEmpty() ? paths : packages.names)
                    + ". "
                    + ApplicationScanner.suggestPackages(application))
                .trim());
      }
      return new ApplicationScanner(
          application, chosen, withLibraries, progress.counting(chosen.size()));
    }
  }
}
