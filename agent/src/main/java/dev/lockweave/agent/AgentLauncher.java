package dev.lockweave.agent;

import dev.lockweave.discovery.DiscoverySession;
import dev.lockweave.host.Log;
import dev.lockweave.host.StartUpDelay;
import dev.lockweave.instrument.Instrumenter;
import dev.lockweave.instrument.WeavingException;
import dev.lockweave.rules.RulesException;
import dev.lockweave.rules.RulesFile;
import dev.lockweave.rules.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Turns the agent on and off. A JVM has at most one. */
public final class AgentLauncher {
  private static final int EXIT_CANNOT_START = 2;
  private static final long DETACH_WAIT_SECONDS = 3;

  private static @Nullable Agent running;
  private static @Nullable Closeable log;

  private AgentLauncher() {}

  /** An application must not start without the locks that it was meant to have. */
  public static synchronized void premain(@Nullable String rules, Instrumentation instrumentation) {
    try {
      Instrumenter.warmUp();
      JdkPreloader preloader = JdkPreloader.start();
      Settings settings = RulesFile.locate(rules);
      // An observed call does not wait for the store, so it would go unchecked.
      if (running == null && !settings.mayObserve()) {
        StartUpDelay.begin(instrumentation);
      }
      preloader.finish(start(settings, instrumentation).settings().store.kind);
    } catch (RuntimeException | Error failure) {
      if (running != null) {
        running.stop();
        running = null;
      }
      closeLogIfOff();
      reasons(failure).forEach(Log::error);
      System.exit(EXIT_CANNOT_START);
    }
  }

  /** Never throws or exits: the JVM would print that in the application's own output. */
  public static void agentmain(@Nullable String argument, Instrumentation instrumentation) {
    AttachRequest request = AttachRequest.from(argument);
    try {
      if (request.is(AttachRequest.DISCOVER)) {
        DiscoverySession.start(request.details(), instrumentation, AgentLauncher::enforcedLocks);
        request.succeed("Watching.");
      } else if (request.is(AttachRequest.DETACH)) {
        request.succeed(detach());
      } else {
        request.succeed(attach(request.rules(), instrumentation));
      }
    } catch (RuntimeException | Error failure) {
      request.fail(reasons(failure));
    }
  }

  private static synchronized Map<String, String> enforcedLocks() {
    return running == null ? Collections.emptyMap() : running.enforcedLocks();
  }

  private static synchronized String attach(
      @Nullable String rules, Instrumentation instrumentation) {
    return start(RulesFile.locate(rules), instrumentation).toString();
  }

  private static Agent start(Settings settings, Instrumentation instrumentation) {
    if (running == null) {
      openLog(settings, instrumentation);
      Log.level(settings.logLevel);
      try {
        running = Agent.start(settings, instrumentation);
      } finally {
        closeLogIfOff();
      }
    } else if (!sameRules(running.settings(), settings)) {
      throw refusal(
          running
              + " A JVM has one set of rules: put them all in one file, which is reloaded when it"
              + " is saved.");
    }
    return running;
  }

  private static boolean sameRules(Settings running, Settings given) {
    return running.rules.equals(given.rules)
        && running.adoptions.equals(given.adoptions)
        && running.prefix.equals(given.prefix)
        && running.store.kind == given.store.kind
        && running.store.urls.equals(given.store.urls);
  }

  private static String detach() {
    CompletableFuture<Void> ended;
    synchronized (AgentLauncher.class) {
      if (running == null) {
        throw refusal("Lockweave is not on in that JVM.");
      }
      ended = running.stop().thenRun(AgentLauncher::closeLogIfOff);
      running = null;
      Log.info("Lockweave is off: new calls take no lock.");
    }
    try {
      ended.get(DETACH_WAIT_SECONDS, TimeUnit.SECONDS);
      return "Lockweave is off.";
    } catch (InterruptedException | ExecutionException | TimeoutException stillRunning) {
      return "Lockweave is off. Calls that were already running keep their locks until they end.";
    }
  }

  private static void openLog(Settings settings, Instrumentation instrumentation) {
    // After a detach the last log stays open for as long as that agent's calls run.
    closeLogIfOff();
    boolean toApplication = settings.logTo == Log.Destination.APPLICATION;
    try {
      log = Log.inBackground(settings.logFile, toApplication ? instrumentation : null);
    } catch (IOException e) {
      throw refusal("The log file cannot be written: " + e.getMessage());
    }
  }

  private static synchronized void closeLogIfOff() {
    if (running != null || log == null) {
      return;
    }
    try {
      log.close();
    } catch (IOException e) {
      Log.warn("The log file could not be closed: " + e.getMessage());
    } finally {
      log = null;
    }
  }

  private static WeavingException refusal(String reason) {
    return new WeavingException(Collections.singleton(reason));
  }

  private static List<String> reasons(Throwable failure) {
    if (failure instanceof RulesException) {
      return ((RulesException) failure).mistakes();
    }
    if (failure instanceof OutOfMemoryError) {
      return Collections.singletonList(
          "Lockweave cannot start: " + failure + ". Give the JVM more memory, or use fewer rules.");
    }
    return failure instanceof WeavingException
        ? ((WeavingException) failure).reasons()
        : Collections.singletonList(failure.toString());
  }
}
