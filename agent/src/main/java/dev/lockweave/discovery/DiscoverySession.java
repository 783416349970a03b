package dev.lockweave.discovery;

import com.grack.nanojson.JsonObject;
import dev.lockweave.discovery.DiscoveryFolder.Side;
import dev.lockweave.discovery.analysis.RaceAnalysis;
import dev.lockweave.discovery.analysis.RacingMethod;
import dev.lockweave.discovery.sql.SqlParser;
import dev.lockweave.discovery.trace.RecordingListener;
import dev.lockweave.discovery.trace.TraceCollector;
import dev.lockweave.discovery.weaving.ApplicationPackages;
import dev.lockweave.discovery.weaving.RecordingInstrumenter;
import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import dev.lockweave.instrument.BridgeInstaller;
import dev.lockweave.instrument.WeavingException;
import java.io.Closeable;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code discover} inside the watched JVM. The application's threads only record. A
 * thread of the session's own parses and analyses, and undoes the weaving when the command has
 * gone.
 */
public final class DiscoverySession {
  private static final long POLL_MILLIS = 100;
  private static final AtomicBoolean RUNNING = new AtomicBoolean();

  private final DiscoveryFolder folder;
  private final Supplier<Map<String, String>> enforcedLocks;
  private final TraceCollector collector;
  private final RecordingInstrumenter instrumenter;
  private final SqlParser parser = new SqlParser();
  private final RaceAnalysis analysis = new RaceAnalysis(parser);

  private DiscoverySession(
      List<String> request,
      Instrumentation instrumentation,
      Supplier<Map<String, String>> enforcedLocks) {
    ApplicationPackages application = new ApplicationPackages(request.subList(1, request.size()));
    this.folder = new DiscoveryFolder(Paths.get(request.get(0)));
    this.enforcedLocks = enforcedLocks;
    this.collector = new TraceCollector(application);
    this.instrumenter = new RecordingInstrumenter(instrumentation, application, collector);
  }

  /**
   * Returns once the JVM is being watched.
   *
   * @param request the path of the {@link DiscoveryFolder}, then any packages to keep to
   * @param enforcedLocks gives the name of an enforced rule by each method that it selects
   */
  public static void start(
      List<String> request,
      Instrumentation instrumentation,
      Supplier<Map<String, String>> enforcedLocks) {
    if (!RUNNING.compareAndSet(false, true)) {
      throw new WeavingException(
          Collections.singleton("Another 'discover' is already watching that JVM."));
    }
    CompletableFuture<@Nullable Throwable> startFailure = new CompletableFuture<>();
    Runnable wholeRun =
        () -> {
          try {
            BridgeInstaller.defineInJavaLang(instrumentation, "java.lang.LockweaveDiscoveryBridge");
            new DiscoverySession(request, instrumentation, enforcedLocks)
                .run(() -> startFailure.complete(null));
          } catch (IOException | InterruptedException | RuntimeException | Error failure) {
            RUNNING.set(false);
            if (!startFailure.complete(failure)) {
              Log.warn("discover has stopped: " + failure);
            }
          }
        };
    DaemonThreads.named("discover").newThread(wholeRun).start();
    Throwable failure = startFailure.join();
    if (failure != null) {
      throw new WeavingException(Collections.singleton("It cannot be watched: " + failure));
    }
  }

  private void run(Runnable onStarted) throws IOException, InterruptedException {
    try (Closeable presence = folder.join(Side.JVM);
        SqlParser closedAtEnd = parser) {
      try {
        instrumenter.start();
        RecordingListener.connect(collector);
        folder.writeReport(report(DatabaseSchema.UNKNOWN));
        onStarted.run();
        watch();
      } finally {
        RecordingListener.disconnect();
        instrumenter.close();
      }
      if (folder.isPresent(Side.COMMAND)) {
        writeFinalReport();
      } else {
        folder.delete();
      }
      RUNNING.set(false);
    }
  }

  private void watch() throws IOException, InterruptedException {
    long nextSecond = System.nanoTime();
    while (!folder.isStopRequested() && folder.isPresent(Side.COMMAND)) {
      Thread.sleep(POLL_MILLIS);
      analyseFinishedTraces();
      instrumenter.update();
      if (System.nanoTime() - nextSecond >= 0) {
        nextSecond = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
        collector.onEverySecond();
        folder.writeReport(report(DatabaseSchema.UNKNOWN));
      }
    }
  }

  private void analyseFinishedTraces() {
    analysis.setEnforcedLocks(enforcedLocks.get());
    collector.drainTo(analysis::add);
  }

  private void writeFinalReport() throws IOException {
    collector.submitUnfinishedTraces();
    analyseFinishedTraces();
    DatabaseSchema schema = DatabaseSchema.UNKNOWN;
    List<RacingMethod> races = analysis.races();
    if (!races.isEmpty()) {
      races.removeIf(race -> race.duplicatedColumns().isEmpty());
      Set<String> tables = races.stream().map(race -> race.table).collect(Collectors.toSet());
      schema = DatabaseSchema.read(collector.pools(), tables);
    }
    if (schema.isSerializableByDefault()) {
      analysis.assumeSerializableByDefault();
    }
    JsonObject report = report(schema);
    report.put("complete", true);
    folder.writeReport(report);
  }

  private JsonObject report(DatabaseSchema schema) {
    JsonObject report = new DiscoveryReport(collector, analysis, schema).toJson();
    report.put("reachedMethodLimit", instrumenter.hasReachedLimit());
    report.put("complete", false);
    return report;
  }
}
