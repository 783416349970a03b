package dev.lockweave.cli;

import com.grack.nanojson.JsonObject;
import dev.lockweave.agent.AttachRequest;
import dev.lockweave.discovery.DiscoveryFolder;
import dev.lockweave.discovery.DiscoveryFolder.Side;
import dev.lockweave.rules.AmountParser;
import dev.lockweave.text.Printable;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "discover",
    description =
        "Draft rules, on standard output, for the methods of a running JVM whose SQL would race.")
final class DiscoverCommand implements Callable<Integer> {
  private static final long POLL_MILLIS = 100;
  private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** How long the JVM gets to undo its weaving and to write its last report. */
  private static final long FINISH_NANOS = TimeUnit.SECONDS.toNanos(60);

  @Spec
  @SuppressWarnings("NullAway.Init")
  CommandSpec spec;

  @Mixin final PidParameter jvm = new PidParameter();

  @Option(
      names = "--for",
      paramLabel = "DURATION",
      converter = DurationConverter.class,
      description = "How long to watch, such as 90s or 10m. Without it, until Ctrl-C.")
  @Nullable Duration duration;

  @Mixin final PackageOption packages = new PackageOption();

  @Mixin final JsonOption json = new JsonOption();

  private final CountDownLatch interrupted = new CountDownLatch(1);

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (jvm.pid == null) {
      // Standard output usually goes to the rules file.
      return jvm.listCandidates(spec.commandLine().getErr());
    }
    Path path = Files.createTempDirectory("lockweave-discover-").toAbsolutePath();
    DiscoveryFolder folder = new DiscoveryFolder(path);
    CompletableFuture<Integer> status = new CompletableFuture<>();
    try {
      try (Closeable presence = folder.join(Side.COMMAND)) {
        List<String> request =
            new ArrayList<>(Arrays.asList(AttachRequest.DISCOVER, path.toString()));
        request.addAll(packages.names);
        finishBeforeExit(status);
        new RunningJvm(jvm.pid.toString()).ask(request);
        watch(folder);
        print(finalReport(folder));
      } finally {
        folder.delete();
      }
      status.complete(Cli.FINE);
      return Cli.FINE;
    } finally {
      status.complete(Cli.PROBLEM);
    }
  }

  /** Ctrl-C is the usual way to end this command, so it prints the draft and is no failure. */
  private void finishBeforeExit(CompletableFuture<Integer> status) {
    Runnable onSignal =
        () -> {
          interrupted.countDown();
          if (!status.isDone()) {
            Runtime.getRuntime().halt(status.join());
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(onSignal));
  }

  private void watch(DiscoveryFolder folder) throws IOException, InterruptedException {
    progress(
        "Watching JVM "
            + jvm.pid
            + (duration == null ? " until Ctrl-C" : " for " + Printable.duration(duration))
            + ". Use the application as its users do.");
    long start = System.nanoTime();
    long lastProgress = start;
    while (!interrupted.await(POLL_MILLIS, TimeUnit.MILLISECONDS)
        && (duration == null || System.nanoTime() - start < duration.toNanos())
        && folder.isPresent(Side.JVM)) {
      if (System.nanoTime() - lastProgress >= PROGRESS_NANOS) {
        lastProgress = System.nanoTime();
        progress("So far: " + summary(folder.readReport()));
      }
    }
  }

  private JsonObject finalReport(DiscoveryFolder folder) throws IOException, InterruptedException {
    folder.requestStop();
    long start = System.nanoTime();
    while (folder.isPresent(Side.JVM) && System.nanoTime() - start < FINISH_NANOS) {
      Thread.sleep(POLL_MILLIS);
    }
    JsonObject report = folder.readReport();
    if (!report.getBoolean("complete")) {
      progress("JVM " + jvm.pid + " has ended or stopped answering. This is its last report.");
    }
    progress("Done: " + summary(report));
    return report;
  }

  private void print(JsonObject report) {
    PrintWriter out = spec.commandLine().getOut();
    if (json.isSet) {
      JsonOption.print(report, out);
    } else {
      DiscoveryDraft.yaml(report).forEach(out::println);
    }
    out.flush();
  }

  private static String summary(JsonObject report) {
    return report.getLong("statements")
        + " statement(s), "
        + report.getArray("findings").size()
        + " finding(s).";
  }

  private void progress(String line) {
    PrintWriter err = spec.commandLine().getErr();
    err.println(line);
    err.flush();
  }

  static final class DurationConverter implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      try {
        return AmountParser.positiveDuration(text);
      } catch (IllegalArgumentException wrong) {
        throw new TypeConversionException(wrong.getMessage());
      }
    }
  }
}
