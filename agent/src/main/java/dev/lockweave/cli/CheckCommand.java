package dev.lockweave.cli;

import dev.lockweave.agent.StoreFactory;
import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.cli.application.UnreadableArchiveException;
import dev.lockweave.cli.check.CheckReport;
import dev.lockweave.cli.check.RulesChecker;
import dev.lockweave.rules.RulesException;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.Claim;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreReply;
import dev.lockweave.text.Printable;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description =
        "Validate the rules; given an application, against its classes, without running it.")
final class CheckCommand implements Callable<Integer> {
  private static final ClaimTerms TRIAL = new ClaimTerms(LockType.EXCLUSIVE, 30_000, false, 1, 0);

  @Spec
  @SuppressWarnings("NullAway.Init")
  CommandSpec spec;

  @Mixin RulesOption rules = new RulesOption();

  @Parameters(paramLabel = "APP", description = "Jars, wars, ears or class folders.")
  List<Path> paths = new ArrayList<>();

  @Option(names = "--connect", description = "Also take and release a trial lock in the store.")
  boolean connect;

  @Mixin final JsonOption json = new JsonOption();

  private final CheckReport report = new CheckReport();

  @Override
  public Integer call() {
    try {
      check(rules.settings());
    } catch (RulesException e) {
      e.mistakes().forEach(report::problem);
    } catch (UnreadableArchiveException e) {
      report.problem(String.valueOf(e.getMessage()));
    }
    PrintWriter out = spec.commandLine().getOut();
    if (json.isSet) {
      JsonOption.print(report.json(), out);
    } else {
      report.lines().forEach(line -> out.println(Printable.text(line)));
    }
    out.flush();
    return report.isFine() ? Cli.FINE : Cli.PROBLEM;
  }

  private void check(Settings settings) {
    settings.rules.forEach(report::add);
    if (!paths.isEmpty()) {
      try (ProgressLine progress = ProgressLine.onTerminal(spec.commandLine().getErr());
          ApplicationClasses application = ApplicationClasses.open(paths, true)) {
        RulesChecker.run(
            settings, application, report, progress.counting(application.classes().size()));
      }
    }
    if (connect) {
      tryStore(settings);
    }
  }

  /** A lock rather than a ping, which would prove neither the user's rights nor the replicas. */
  private void tryStore(Settings settings) {
    String id = "check-" + UUID.randomUUID();
    Claim claim =
        new Claim(TRIAL, settings.prefix.isEmpty() ? id : settings.prefix + ":" + id, id, false);
    try (LockStore store = StoreFactory.open(settings.store)) {
      store.warmedUp().join();
      boolean granted = store.acquire(claim).join().status == StoreReply.Status.DONE;
      store.release(claim, false).join();
      report.describeStore(store.admin().describe());
      report.store(granted ? null : "it refused a trial lock that nobody holds");
    } catch (CompletionException e) {
      report.store(String.valueOf(e.getCause() == null ? e : e.getCause().getMessage()));
    } catch (StoreException | IllegalArgumentException e) {
      report.store(String.valueOf(e.getMessage()));
    }
  }
}
