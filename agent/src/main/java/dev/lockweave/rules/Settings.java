package dev.lockweave.rules;

import dev.lockweave.expression.Expression;
import dev.lockweave.host.Log;
import dev.lockweave.store.StoreSettings;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The validated content of a rules file. */
public final class Settings {
  public final StoreSettings store;
  public final String prefix;
  public final Duration watchdog;
  public final @Nullable Expression user;
  public final List<Rule> rules;

  /** The rules that select methods by an annotation of the application's own. */
  public final List<AdoptionRule> adoptions;

  /** Unresolved, so that reading rules never waits for a name server. */
  public final @Nullable InetSocketAddress metrics;

  public final Log.Level logLevel;
  public final Log.Destination logTo;
  public final @Nullable Path logFile;

  /** Absolute, with its links not followed; null where there is no file. */
  public final @Nullable Path file;

  final String text;
  final boolean hasRulesList;
  final AnnotationRules annotations;

  Settings(SettingsReader read, @Nullable Path file, String text) {
    this.store = read.store;
    this.prefix = read.prefix;
    this.watchdog = read.watchdog;
    this.user = read.user;
    this.rules = Collections.unmodifiableList(read.rules);
    this.adoptions = Collections.unmodifiableList(read.adoptions);
    this.metrics = read.metrics;
    this.logLevel = read.logLevel;
    this.logTo = read.logTo;
    this.logFile = read.logFile;
    this.file = file;
    this.text = text;
    this.hasRulesList = read.hasRulesList;
    this.annotations = new AnnotationRules(read.reader, rules);
  }

  /** The settings after a reload. What needs a restart stays as it is in {@code running}. */
  Settings(
      Settings running,
      Settings saved,
      @Nullable Expression user,
      List<Rule> rules,
      List<AdoptionRule> adoptions,
      RuleReader annotationReader) {
    this.store = running.store;
    this.prefix = running.prefix;
    this.watchdog = running.watchdog;
    this.metrics = running.metrics;
    this.logTo = running.logTo;
    this.logFile = running.logFile;
    this.file = running.file;
    this.user = user;
    this.rules = Collections.unmodifiableList(rules);
    this.adoptions = Collections.unmodifiableList(adoptions);
    this.logLevel = saved.logLevel;
    this.text = saved.text;
    this.hasRulesList = saved.hasRulesList;
    this.annotations = new AnnotationRules(annotationReader, this.rules);
  }

  /** The rules in enforce mode: those of the file, and of the annotations found so far. */
  List<Rule> enforcedRules() {
    List<Rule> enforced = new ArrayList<>(rules);
    enforced.addAll(annotations.rulesInForce());
    enforced.removeIf(rule -> rule.mode != RuleMode.ENFORCE);
    return enforced;
  }

  /** Whether a rule, or the default for annotations, has {@code mode: observe}. */
  public boolean mayObserve() {
    for (Rule rule : rules) {
      if (rule.mode == RuleMode.OBSERVE) {
        return true;
      }
    }
    for (AdoptionRule adoption : adoptions) {
      if (adoption.mayObserve()) {
        return true;
      }
    }
    return annotations.reader.newBuilder().mode == RuleMode.OBSERVE;
  }

  /** The start of every key of a rule: the global prefix and the lock's name. */
  public String keyPrefix(Rule rule) {
    return prefix.isEmpty() ? rule.name : prefix + ":" + rule.name;
  }

  /**
   * The rules that an annotation on a method stands for; none unless it is the agent's or adopted.
   *
   * @param attributes those that were written, as strings, numbers, and lists or arrays of them;
   *     the container of a repeated annotation has its annotations' attributes under {@code value}
   * @throws RulesException if the annotation has a mistake
   */
  public List<Rule> rulesForAnnotation(
      String annotation, Map<String, Object> attributes, String className, String methodName) {
    MethodPattern method = new MethodPattern(className, methodName, null);
    return annotations.rules(AnnotationUse.of(annotation, attributes, method, adoptions));
  }

  /**
   * Whether a caller of this lock could give up while a release is still on its way to the store.
   * One of its rules may wait less than the store's time-out, or its keys may be shared with other
   * code.
   */
  public boolean mustAwaitRelease(String lockName) {
    return prefix.isEmpty() || annotations.shortestWait(lockName).compareTo(store.timeout) < 0;
  }

  /**
   * Whether the file, or an annotation that has been found so far, reads or answers HTTP requests.
   */
  public boolean usesHttp() {
    for (Rule rule : rules) {
      if (rule.usesHttp()) {
        return true;
      }
    }
    for (AdoptionRule adoption : adoptions) {
      if (adoption.usesHttp()) {
        return true;
      }
    }
    return annotations.httpFound.isDone()
        || annotations.reader.defaultsUseHttp()
        || (user != null && user.uses("http"));
  }

  /**
   * Runs {@code action} once an annotation that uses HTTP is found, which may be while a class
   * loads.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the action.
  public void onFirstHttpAnnotation(Runnable action) {
    annotations.httpFound.thenRun(action);
  }

  /** The adoption rules whose annotation has not been found on any method so far. */
  public List<AdoptionRule> unusedAdoptions() {
    List<AdoptionRule> unused = new ArrayList<>(adoptions);
    annotations.uses().forEach(use -> unused.remove(use.adoption));
    return unused;
  }
}
