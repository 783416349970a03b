package dev.lockweave.agent;

import dev.lockweave.host.Log;
import dev.lockweave.instrument.Instrumenter;
import dev.lockweave.instrument.WeavingException;
import dev.lockweave.rules.RulesException;
import dev.lockweave.rules.RulesFile;
import dev.lockweave.rules.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Turns the agent on and off. A JVM has at most one. */
public final class AgentLauncher {
  private static final int WRONG_RULES = 2;
  private static final long DRAIN_PATIENCE_SECONDS = 3;

  private static @Nullable Agent running;
  private static @Nullable Closeable logFile;

  private AgentLauncher() {}

  /** An application must not start without the locks that it was meant to have. */
  public static synchronized void premain(@Nullable String rules, Instrumentation instrumentation) {
    Instrumenter.warmUp();
    try {
      start(rules, instrumentation);
    } catch (RuntimeException wrong) {
      if (running != null) {
        running.stop();
      }
      Log.toStandardError();
      reasons(wrong).forEach(Log::error);
      System.exit(WRONG_RULES);
    }
  }

  /** Never throws or exits: the JVM would print that in the application's own output. */
  public static void agentmain(@Nullable String argument, Instrumentation instrumentation) {
    AttachRequest request = AttachRequest.from(argument);
    try {
      request.succeed(request.isDetach() ? detach() : attach(request.rules(), instrumentation));
    } catch (RuntimeException | Error failure) {
      request.fail(reasons(failure));
    }
  }

  private static synchronized String attach(
      @Nullable String rules, Instrumentation instrumentation) {
    return start(rules, instrumentation).toString();
  }

  private static Agent start(@Nullable String rules, Instrumentation instrumentation) {
    Settings settings = RulesFile.locate(rules);
    if (running == null) {
      logTo(settings.logFile);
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
      ended.get(DRAIN_PATIENCE_SECONDS, TimeUnit.SECONDS);
      return "Lockweave is off.";
    } catch (InterruptedException | ExecutionException | TimeoutException draining) {
      return "Lockweave is off. Calls that were already running keep their locks until they end.";
    }
  }

  private static synchronized void closeLogIfOff() {
    if (running == null) {
      logTo(null);
    }
  }

  private static void logTo(@Nullable Path file) {
    Log.toStandardError();
    try {
      if (logFile != null) {
        logFile.close();
      }
      logFile = file == null ? null : Log.toFile(file);
    } catch (IOException e) {
      throw refusal("The log file cannot be written: " + e.getMessage());
    }
  }

  private static WeavingException refusal(String reason) {
    return new WeavingException(Collections.singleton(reason));
  }

  private static List<String> reasons(Throwable failure) {
    if (failure instanceof RulesException) {
      return ((RulesException) failure).mistakes();
    }
    return failure instanceof WeavingException
        ? ((WeavingException) failure).reasons()
        : Collections.singletonList(failure.toString());
  }
}
