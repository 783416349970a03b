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
import org.jspecify.annotations.Nullable;

/**
 * Turns annotations into rules. It remembers those that it has read, because each must agree with
 * the others on its lock's type, and a reload must not change how they are keyed.
 */
final class AnnotationRules {
  private static final Duration REPEAT_WINDOW = Duration.ofSeconds(5);

  private final RuleReader reader;
  private final List<Rule> fileRules;
  private final Map<AnnotationUse, Rule> read = new LinkedHashMap<>();
  private final Map<String, AnnotationUse> byLock = new HashMap<>();

  AnnotationRules(RuleReader reader, List<Rule> fileRules) {
    this.reader = reader;
    this.fileRules = fileRules;
  }

  synchronized List<Rule> rules(Collection<AnnotationUse> uses) {
    Mistakes mistakes = new Mistakes();
    List<Rule> rules = new ArrayList<>();
    for (AnnotationUse use : uses) {
      Rule rule = read.containsKey(use) ? read.get(use) : rule(use, mistakes);
      if (rule != null) {
        rules.add(rule);
      }
    }
    if (mistakes.count() > 0) {
      throw new RulesException(
          mistakes.refusal().mistakes(), uses.stream().anyMatch(this::enforces));
    }
    return rules;
  }

  /** Can be told even of an annotation whose other attributes are wrong. */
  private boolean enforces(AnnotationUse use) {
    try {
      Value mode =
          use.adoption == null ? use.fields(new Mistakes()).get("mode") : use.adoption.mode(use);
      return (mode == null ? reader.draft().mode : Words.oneOf(RuleMode.values(), mode))
          == RuleMode.ENFORCE;
    } catch (Mistake unknown) {
      return true;
    }
  }

  synchronized List<AnnotationUse> uses() {
    return new ArrayList<>(read.keySet());
  }

  /** The class is not compared, because the one that a rule names may be a supertype. */
  boolean isReplaced(Rule annotated) {
    String method = annotated.methods.get(0).methodName;
    for (Rule rule : fileRules) {
      if (rule.name.equals(annotated.name)
          && rule.methods.stream().anyMatch(pattern -> pattern.matchesName(method))) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Rule own(AnnotationUse use, Mistakes mistakes) {
    RuleBuilder draft = reader.draft();
    draft.methods = Collections.singletonList(use.method);
    if (use.preventsRepeat) {
      draft.type = LockType.DEDUPE;
      draft.window = draft.window.isZero() ? REPEAT_WINDOW : draft.window;
    }
    return reader.read(draft, use.fields(mistakes), use.value("", ""), mistakes);
  }

  private @Nullable Rule rule(AnnotationUse use, Mistakes mistakes) {
    Rule rule = use.adoption == null ? own(use, mistakes) : use.adoption.rule(use, mistakes);
    if (rule == null) {
      return null;
    }
    String clash = clash(use, rule);
    if (clash != null) {
      mistakes.add(use.value("", "").source.mistake(0, clash));
      return null;
    }
    read.put(use, rule);
    return rule;
  }

  private @Nullable String clash(AnnotationUse use, Rule rule) {
    if (rule.mode == RuleMode.OFF || isReplaced(rule)) {
      return null;
    }
    for (Rule inFile : fileRules) {
      if (inFile.name.equals(rule.name) && inFile.mode != RuleMode.OFF) {
        return LockTypeChecks.clash(rule, inFile);
      }
    }
    AnnotationUse earlier = byLock.get(rule.name);
    // The same place with another type is a new release of the application, deployed over the old.
    boolean first = earlier == null || earlier.origin.equals(use.origin);
    if (first) {
      byLock.put(rule.name, use);
    }
    return first ? null : LockTypeChecks.clash(rule, read.get(earlier));
  }
}
