package dev.lockweave.rules;

import dev.lockweave.store.StoreSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a saved rules file would mean for a running agent. */
final class RulesChange {
  /** What to run with. Refused parts, and fields that need a restart, are as they were. */
  final Settings settings;

  /** An edited rule is removed in its old form and added in its new one. */
  final List<Rule> added;

  final List<Rule> removed;

  /** Why parts of the file are not applied; empty if all of it is safe. */
  final List<String> refusals;

  /** The changed fields that only a restart applies. */
  final List<String> needRestart;

  /** Throws a {@link RulesException} if none of the file can be applied. */
  RulesChange(Settings running, Settings saved, MatchFinder finder) {
    SafeReload reload = new SafeReload(running, saved, finder);
    this.settings = reload.settings();
    this.added = without(settings.rules, running.rules);
    this.removed = without(running.rules, settings.rules);
    this.refusals = Collections.unmodifiableList(reload.reasons());
    this.needRestart = Collections.unmodifiableList(needRestart(running, saved));
  }

  static <T> List<T> without(List<T> rules, List<T> others) {
    List<T> rest = new ArrayList<>(rules);
    rest.removeAll(new HashSet<>(others));
    return Collections.unmodifiableList(rest);
  }

  private static List<String> needRestart(Settings running, Settings saved) {
    List<String> fields = new ArrayList<>();
    compare("store", content(running.store), content(saved.store), fields);
    compare("prefix", running.prefix, saved.prefix, fields);
    compare("watchdog", running.watchdog, saved.watchdog, fields);
    compare("metrics", running.metrics, saved.metrics, fields);
    compare("log.to", running.logTo, saved.logTo, fields);
    compare("log.file", running.logFile, saved.logFile, fields);
    return fields;
  }

  private static void compare(
      String field, @Nullable Object running, @Nullable Object saved, List<String> changed) {
    if (!Objects.equals(running, saved)) {
      changed.add(field);
    }
  }

  private static List<?> content(StoreSettings s) {
    return Arrays.asList(
        s.kind,
        s.urls,
        s.redisson,
        s.username,
        s.password,
        s.passwordFile,
        s.timeout,
        s.replicas,
        s.driver);
  }
}
