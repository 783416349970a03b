package dev.lockweave.rules;

import dev.lockweave.store.LockType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns annotations into rules. It remembers those that it has read, because each must agree with
 * the others on its lock's type, and a reload must not change how they are keyed.
 */
final class AnnotationRules {
  private static final Duration REPEAT_WINDOW = Duration.ofSeconds(5);

  /** Completes when the first annotation that uses HTTP has been read. */
  final CompletableFuture<Void> httpFound = new CompletableFuture<>();

  final RuleReader reader;
  private final List<Rule> fileRules;
  private final Map<AnnotationUse, Rule> read = new LinkedHashMap<>();
  private final Map<Rule, AnnotationUse> usesByRule = new HashMap<>();
  private final Map<String, AnnotationUse> firstUseByLockName = new HashMap<>();
  private final Map<String, Duration> shortestWaitByLockName = new ConcurrentHashMap<>();

  AnnotationRules(RuleReader reader, List<Rule> fileRules) {
    this.reader = reader;
    this.fileRules = fileRules;
    fileRules.forEach(this::noteWait);
  }

  /** Among the enforced rules of this lock, in the file and in the annotations read so far. */
  Duration shortestWait(String lockName) {
    return shortestWaitByLockName.getOrDefault(lockName, Duration.ZERO);
  }

  private void noteWait(Rule rule) {
    if (rule.mode == RuleMode.ENFORCE) {
      // How long the old aspect waits for an exact key is not known.
      Duration wait = rule.hasExactKey() ? Duration.ZERO : rule.wait;
      shortestWaitByLockName.merge(
          rule.name, wait, (one, other) -> one.compareTo(other) < 0 ? one : other);
    }
  }

  synchronized List<Rule> rules(Collection<AnnotationUse> uses) {
    MistakeCollector mistakes = new MistakeCollector();
    List<Rule> rules = new ArrayList<>();
    for (AnnotationUse use : uses) {
      Rule rule = read.containsKey(use) ? read.get(use) : rule(use, mistakes);
      if (rule != null) {
        rules.add(rule);
      }
    }
    if (mistakes.count() > 0) {
      throw new RulesException(
          mistakes.toException().mistakes(), uses.stream().anyMatch(this::enforces));
    }
    return rules;
  }

  /**
   * Whether the annotation is in enforce mode. This works even if its other attributes are wrong.
   */
  private boolean enforces(AnnotationUse use) {
    try {
      YamlValue mode =
          use.adoption == null
              ? use.fields(new MistakeCollector()).get("mode")
              : use.adoption.mode(use);
      return (mode == null ? reader.newBuilder().mode : Keywords.oneOf(RuleMode.values(), mode))
          == RuleMode.ENFORCE;
    } catch (Mistake unknown) {
      return true;
    }
  }

  /** The rules of the annotations found so far, without those that the file replaces. */
  synchronized List<Rule> rulesInForce() {
    List<Rule> rules = new ArrayList<>(read.values());
    rules.removeIf(this::isReplaced);
    return rules;
  }

  /** The annotation that a rule came from; null for a rule of the file. */
  synchronized @Nullable AnnotationUse useOf(Rule rule) {
    return fileRules.contains(rule) ? null : usesByRule.get(rule);
  }

  synchronized List<AnnotationUse> uses() {
    return new ArrayList<>(read.keySet());
  }

  /**
   * Whether a rule in the file replaces this annotation. Classes are not compared, because the rule
   * may name a supertype.
   */
  private boolean isReplaced(Rule annotated) {
    String method = annotated.methods.get(0).methodName;
    for (Rule rule : fileRules) {
      if (rule.name.equals(annotated.name)
          && rule.methods.stream().anyMatch(pattern -> pattern.matchesName(method))) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Rule fromAgentAnnotation(AnnotationUse use, MistakeCollector mistakes) {
    RuleBuilder builder = reader.newBuilder();
    builder.methods = Collections.singletonList(use.method);
    if (use.preventsRepeat) {
      builder.type = LockType.DEDUPE;
      builder.window = builder.window.isZero() ? REPEAT_WINDOW : builder.window;
    }
    return reader.read(builder, use.fields(mistakes), use.value("", ""), mistakes);
  }

  private @Nullable Rule rule(AnnotationUse use, MistakeCollector mistakes) {
    Rule rule =
        use.adoption == null
            ? fromAgentAnnotation(use, mistakes)
            : use.adoption.rule(use, mistakes);
    if (rule == null) {
      return null;
    }
    String conflict = conflict(use, rule);
    if (conflict != null) {
      mistakes.add(use.value("", "").source.mistake(0, conflict));
      return null;
    }
    read.put(use, rule);
    noteWait(rule);
    usesByRule.put(rule, use);
    if (rule.usesHttp()) {
      httpFound.complete(null);
    }
    return rule;
  }

  private @Nullable String conflict(AnnotationUse use, Rule rule) {
    if (rule.mode == RuleMode.OFF || isReplaced(rule)) {
      return null;
    }
    for (Rule inFile : fileRules) {
      if (inFile.name.equals(rule.name) && inFile.mode != RuleMode.OFF) {
        return LockTypeChecks.conflict(rule, inFile);
      }
    }
    AnnotationUse earlier = firstUseByLockName.get(rule.name);
    // If the same method now has another type, the application was redeployed, which is no
    // conflict.
    boolean first = earlier == null || earlier.origin.equals(use.origin);
    if (first) {
      firstUseByLockName.put(rule.name, use);
    }
    return first ? null : LockTypeChecks.conflict(rule, read.get(earlier));
  }
}
