package dev.lockweave.rules;

import dev.lockweave.store.StoreSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a saved rules file would mean for a running agent. */
public final class RulesChange {
  /** What to run with if there is no refusal: fields that need a restart are as they were. */
  public final Settings settings;

  /** An edited rule is removed in its old form and added in its new one. */
  public final List<Rule> added;

  public final List<Rule> removed;

  /** Why none of the change may be applied; empty if it is safe. */
  public final List<String> refusals;

  /** The changed fields that only a restart applies. */
  public final List<String> needRestart;

  public RulesChange(Settings running, Settings saved) {
    this.settings = new Settings(running, saved);
    this.added = without(saved.rules, running.rules);
    this.removed = without(running.rules, saved.rules);
    this.refusals = Collections.unmodifiableList(refusals(running, saved));
    this.needRestart = Collections.unmodifiableList(needRestart(running, saved));
  }

  static <T> List<T> without(List<T> rules, List<T> others) {
    List<T> rest = new ArrayList<>(rules);
    rest.removeAll(new HashSet<>(others));
    return Collections.unmodifiableList(rest);
  }

  private static List<String> refusals(Settings running, Settings saved) {
    List<String> refusals = new ArrayList<>();
    for (Rule rule : saved.rules) {
      String refusal = LockTypeChecks.whyUnsupported(running.store.kind, rule.type);
      if (refusal != null && rule.mode != RuleMode.OFF) {
        refusals.add(rule.origin + ": " + refusal + " A new 'store' needs a restart.");
      }
    }
    List<AnnotationUse> uses = running.annotations.uses();
    try {
      refusals.addAll(keying(running, uses).refusals(keying(saved, uses)));
    } catch (RulesException annotationsNoLongerFit) {
      refusals.addAll(annotationsNoLongerFit.mistakes());
    }
    return refusals;
  }

  private static EnforcedKeys keying(Settings settings, List<AnnotationUse> uses) {
    List<Rule> rules = new ArrayList<>(settings.rules);
    Set<AnnotationUse> meant = new LinkedHashSet<>();
    for (AnnotationUse use : uses) {
      meant.addAll(
          AnnotationUse.of(use.annotation, use.rawAttributes, use.method, settings.adoptions));
    }
    for (Rule annotated : settings.annotations.rules(meant)) {
      if (!settings.annotations.isReplaced(annotated)) {
        rules.add(annotated);
      }
    }
    return new EnforcedKeys(rules, settings);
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
