package dev.lockweave.agent;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import dev.lockweave.host.Version;
import dev.lockweave.instrument.Instrumenter;
import dev.lockweave.monitoring.NodeMonitor;
import dev.lockweave.monitoring.NodeSnapshot;
import dev.lockweave.rules.RulesWatcher;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.StoreSettings;
import java.lang.instrument.Instrumentation;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The agent at work, from its start or an attach until a detach. */
final class Agent {
  private static final long DRAIN_POLL_MILLIS = 20;

  /** For what may block, unlike the keeper's thread: reading the rules, and weaving. */
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.named("rules"));

  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final LockRuntime locking;
  private final Instrumenter weaver;
  private final NodeMonitor reporter;
  private final Thread atExit;
  private volatile Settings settings;
  private Future<?> watching = CompletableFuture.completedFuture(null);
  private boolean stopped;

  private Agent(Settings settings, Instrumentation instrumentation) {
    this.settings = settings;
    this.locking = new LockRuntime(settings);
    this.weaver = new Instrumenter(instrumentation, timer);
    this.reporter = locking.reporter(this::reading);
    this.atExit = DaemonThreads.named("exit").newThread(this::exit);
    timer.setRemoveOnCancelPolicy(true);
  }

  /** If this throws, nothing is locked and nothing is left running. */
  static Agent start(Settings settings, Instrumentation instrumentation) {
    Agent agent = new Agent(settings, instrumentation);
    try {
      agent.apply(settings);
    } catch (RuntimeException | Error refused) {
      agent.stop();
      throw refused;
    }
    Runtime.getRuntime().addShutdownHook(agent.atExit);
    agent.watch();
    agent.reporter.start(settings);
    Log.info(agent.toString());
    return agent;
  }

  private synchronized void watch() {
    RulesWatcher watcher = new RulesWatcher(settings, this::apply);
    long interval = RulesWatcher.INTERVAL.toMillis();
    watching =
        timer.scheduleWithFixedDelay(
            DaemonThreads.survivable(watcher::poll), interval, interval, TimeUnit.MILLISECONDS);
  }

  private synchronized void apply(Settings next) {
    if (stopped) {
      throw new IllegalStateException("The agent has been detached.");
    }
    weaver.apply(next, locking.sites.with(next));
    Log.level(next.logLevel);
    settings = next;
  }

  private NodeSnapshot reading() {
    return new NodeSnapshot(settings, weaver.matched(), locking.sites, locking.locks);
  }

  private void exit() {
    reporter.close();
    weaver.reportUnmatched();
  }

  Settings settings() {
    return settings;
  }

  /**
   * Stops locking new calls at once. The store stays open, and leases are renewed, until the calls
   * that are under way have ended; the result completes then.
   */
  synchronized CompletableFuture<Void> stop() {
    stopped = true;
    weaver.stop();
    reporter.close();
    Runtime.getRuntime().removeShutdownHook(atExit);
    watching.cancel(false);
    timer.scheduleWithFixedDelay(
        DaemonThreads.survivable(this::endIfIdle), 0, DRAIN_POLL_MILLIS, TimeUnit.MILLISECONDS);
    return ended;
  }

  private void endIfIdle() {
    if (weaver.isIdle() && locking.sites.isIdle()) {
      try {
        locking.close();
      } finally {
        timer.shutdownNow();
        ended.complete(null);
      }
    }
  }

  @Override
  public String toString() {
    int count = settings.rules.size() + settings.adoptions.size();
    String rules =
        settings.file == null
            ? "annotations only"
            : count + (count == 1 ? " rule" : " rules") + " from " + settings.file;
    return "Lockweave " + Version.CURRENT + " is on: " + rules + ", " + store() + ".";
  }

  /** The address may come from this JVM's environment, which whoever attaches does not see. */
  private String store() {
    StoreSettings store = settings.store;
    return store.kind == StoreSettings.Kind.REDIS
        ? "store " + store.urls.get(0).replaceFirst("(?s)//.*@", "//")
        : store.kind.name().toLowerCase(Locale.ROOT) + " store";
  }
}
