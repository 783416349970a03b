package dev.lockweave.agent;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import dev.lockweave.host.Version;
import dev.lockweave.http.HttpHooks;
import dev.lockweave.http.WebAppStartHooks;
import dev.lockweave.instrument.Instrumenter;
import dev.lockweave.monitoring.NodeMonitor;
import dev.lockweave.monitoring.NodeSnapshot;
import dev.lockweave.rules.RuleMode;
import dev.lockweave.rules.RulesWatcher;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreSettings;
import java.lang.instrument.Instrumentation;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The running agent, from its start or an attach until a detach. */
final class Agent {
  private static final long DRAIN_POLL_MILLIS = 20;

  /** Reads the rules and weaves classes. Both can block, so leases are renewed elsewhere. */
  private final ScheduledThreadPoolExecutor timer = DaemonThreads.scheduler("rules");

  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final LockRuntime runtime;
  private final Instrumenter instrumenter;
  private final NodeMonitor monitor;
  private final Thread exitHook;
  private final WebAppStartHooks webAppStartHooks =
      new WebAppStartHooks(this::hasOnlyAnnotations, this::followHttpForAnnotation);
  private volatile Settings settings;
  private Future<?> rulesWatch = CompletableFuture.completedFuture(null);
  private boolean stopped;
  private boolean annotationUsesHttp;
  private boolean followsHttp;

  private Agent(Settings settings, Instrumentation instrumentation) {
    this.settings = settings;
    this.runtime = new LockRuntime(settings);
    this.instrumenter = new Instrumenter(instrumentation, timer);
    this.monitor = runtime.newMonitor(this::snapshot);
    this.exitHook = DaemonThreads.named("exit").newThread(this::onExit);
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
    Runtime.getRuntime().addShutdownHook(agent.exitHook);
    agent.watchRules();
    agent.monitor.start(settings);
    Log.info(agent.toString());
    return agent;
  }

  private synchronized void watchRules() {
    RulesWatcher watcher = new RulesWatcher(settings, instrumenter::wouldMatch, this::apply);
    long interval = RulesWatcher.INTERVAL.toMillis();
    rulesWatch =
        timer.scheduleWithFixedDelay(watcher::poll, interval, interval, TimeUnit.MILLISECONDS);
  }

  private synchronized void apply(Settings next) {
    if (stopped) {
      throw new IllegalStateException("The agent has been detached.");
    }
    boolean needsHttp = annotationUsesHttp || next.usesHttp();
    instrumenter.apply(
        next, runtime.methods.with(next), needsHttp ? HttpHooks.all() : webAppStartHooks.all());
    followsHttp = needsHttp;
    Log.level(next.logLevel);
    settings = next;
    next.onFirstHttpAnnotation(() -> timer.execute(this::followHttpForAnnotation));
  }

  /** Requests are left alone until a rule needs them. No reload can remove an annotation's need. */
  private synchronized void followHttpForAnnotation() {
    annotationUsesHttp = true;
    try {
      if (!stopped && !followsHttp) {
        apply(settings);
        Log.info("The agent now follows HTTP requests, because an annotation needs it.");
      }
    } catch (RuntimeException refused) {
      Log.error(
          "An annotation uses HTTP, but requests cannot be followed: " + refused.getMessage());
    }
  }

  private boolean hasOnlyAnnotations() {
    return settings.rules.isEmpty() && settings.adoptions.isEmpty();
  }

  private NodeSnapshot snapshot() {
    return new NodeSnapshot(settings, instrumenter.matched(), runtime.methods, runtime.locks);
  }

  /** By each method whose calls run one at a time, the name of the rule that sees to it. */
  Map<String, String> enforcedLocks() {
    Map<String, String> names = new HashMap<>();
    instrumenter
        .matched()
        .forEach(
            (rule, methods) -> {
              if (rule.mode == RuleMode.ENFORCE
                  && rule.type != LockType.READ
                  && rule.permits == 1) {
                methods.keySet().forEach(method -> names.put(method, rule.name));
              }
            });
    return names;
  }

  private void onExit() {
    runtime.drainReleases();
    monitor.close();
    instrumenter.reportUnmatched();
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
    instrumenter.stopLocking();
    monitor.close();
    Runtime.getRuntime().removeShutdownHook(exitHook);
    rulesWatch.cancel(false);
    timer.scheduleWithFixedDelay(this::endIfIdle, 0, DRAIN_POLL_MILLIS, TimeUnit.MILLISECONDS);
    return ended;
  }

  private void endIfIdle() {
    if (instrumenter.isIdle() && runtime.methods.isIdle()) {
      try {
        runtime.close();
        instrumenter.unweave();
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

  /** Shows the address, since it can come from variables that the user who attaches cannot see. */
  private String store() {
    StoreSettings store = settings.store;
    return store.kind == StoreSettings.StoreKind.REDIS
        ? "store " + store.urls.get(0).replaceFirst("(?s)//.*@", "//")
        : store.kind.name().toLowerCase(Locale.ROOT) + " store";
  }
}
