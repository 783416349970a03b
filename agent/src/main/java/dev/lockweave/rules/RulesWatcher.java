package dev.lockweave.rules;

import dev.lockweave.host.Log;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reloads a saved rules file. It compares content, because neither events nor time stamps reliably
 * follow a rename, a swapped link or a network file system.
 */
public final class RulesWatcher {
  /** How often {@link #poll} is to be called, by one thread at a time. */
  public static final Duration INTERVAL = Duration.ofMillis(250);

  /**
   * How many polls in a row must see the same content, so that a half-written file is not loaded.
   */
  static final int STABLE_POLLS = 4;

  /** A full heap usually passes, but a file that is too large for it must not be read for ever. */
  private static final int MAX_RETRIES = 3;

  private static final int POLLS_BETWEEN_RETRIES = 20;

  private final MatchFinder finder;
  private final Consumer<Settings> apply;

  /** Null if there is nothing to watch, as when the rules came from a pipe. */
  private final @Nullable Path file;

  private Settings running;

  /** The file's text, or why it could not be read. */
  private String seen;

  /** After how many more polls {@link #seen} is applied; zero once it has been dealt with. */
  private int pollsUntilDue;

  private int retries;

  /** A {@link RuntimeException} from {@code apply} refuses the reload, and gives the reason. */
  public RulesWatcher(Settings running, MatchFinder finder, Consumer<Settings> apply) {
    this.finder = finder;
    this.apply = apply;
    this.file = running.file != null && Files.isRegularFile(running.file) ? running.file : null;
    this.running = running;
    this.seen = running.text;
  }

  /** Looks at the file once. Each new content is applied, or refused in the log, once. */
  public void poll() {
    if (file == null) {
      return;
    }
    String text;
    try {
      text = RulesFile.text(file);
    } catch (RulesException unreadable) {
      if (isDue(unreadable.mistakes().toString())) {
        refuse(unreadable.mistakes());
      }
      return;
    }
    if (isDue(text)) {
      try {
        reload(RulesFile.parse(RulesFile.name(file), text, file, System.getenv()));
      } catch (RulesException e) {
        refuse(e.mistakes());
      } catch (RuntimeException e) {
        refuse(e.getMessage() == null ? e.toString() : e.getMessage());
      } catch (OutOfMemoryError e) {
        if (retries++ < MAX_RETRIES) {
          pollsUntilDue = POLLS_BETWEEN_RETRIES;
        } else {
          refuse("The JVM keeps running out of memory. Change the file to try again.");
        }
      }
    }
  }

  private boolean isDue(String content) {
    if (!content.equals(seen)) {
      seen = content;
      pollsUntilDue = STABLE_POLLS;
      retries = 0;
    }
    return pollsUntilDue > 0 && --pollsUntilDue == 0;
  }

  private void reload(Settings saved) {
    if (!saved.hasRulesList && !(running.rules.isEmpty() && running.adoptions.isEmpty())) {
      refuse("The file has no rules, as if half written. To remove them all, write 'rules: []'.");
      return;
    }
    if (stopsMidLine(saved.text)) {
      refuse(
          "The file stops mid-line, as if half written. If it is whole, end it with a line break.");
      return;
    }
    RulesChange change = new RulesChange(running, saved, finder);
    apply.accept(change.settings);
    RulesChange.without(running.adoptions, change.settings.adoptions)
        .forEach(rule -> Log.info("Removed rule " + rule));
    RulesChange.without(change.settings.adoptions, running.adoptions)
        .forEach(rule -> Log.info("Added rule " + rule));
    running = change.settings;
    change.removed.forEach(rule -> Log.info("Removed " + describe(rule)));
    change.added.forEach(rule -> Log.info("Added " + describe(rule)));
    for (String field : change.needRestart) {
      Log.warn("The change to '" + field + "' needs a restart; until then it stays as it was.");
    }
    int count = running.rules.size() + running.adoptions.size();
    if (change.refusals.isEmpty()) {
      Log.info("Reloaded " + file + ": " + count + " rule(s).");
    } else {
      change.refusals.forEach(Log::error);
      Log.error("Applied only part of " + file + "; the locks named above stay as they were.");
    }
  }

  private boolean stopsMidLine(String text) {
    return running.text.startsWith(text)
        && !text.endsWith("\n")
        && text.length() < running.text.length()
        && !Character.isWhitespace(running.text.charAt(text.length()));
  }

  private static String describe(Rule rule) {
    return "rule " + rule + ", " + rule.type + ", mode " + rule.mode + ", on " + rule.methods;
  }

  private void refuse(String reason) {
    refuse(Collections.singletonList(reason));
  }

  private void refuse(List<String> reasons) {
    reasons.forEach(Log::error);
    Log.error("Did not reload " + file + "; the last good rules stay in force.");
  }
}
