package dev.lockweave.cli.scan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;

/**
 * A method or an annotation that may need a distributed lock, and the rule that is drafted for it.
 */
public final class Finding {
  final String method;
  final String signature;
  final String reason;
  final List<String> warnings = new ArrayList<>();
  final List<String> notes = new ArrayList<>();

  /** The rule's fields, as texts, numbers, lists and maps; empty where no rule would do. */
  final Map<String, Object> rule = new LinkedHashMap<>();

  boolean guardsMemory;

  private boolean hasRule = true;

  /**
   * @param reason one sentence that says what was found
   * @param method as a rule would name it
   * @param signature the method with its argument names, from which a user can write a key
   */
  public Finding(String reason, String method, String signature) {
    this.reason = reason;
    this.method = method;
    this.signature = signature;
  }

  Finding(ScannedMethod found, String reason) {
    this(reason, found.pattern(), found.signature());
    set("method", method);
    if (found.is(Opcodes.ACC_SYNTHETIC)) {
      noRule("It is in a lambda or in generated code. Select that, or the method that runs it.");
    }
  }

  /** Sets a field of the rule, unless there is to be no rule. */
  public Finding set(String field, Object value) {
    if (hasRule) {
      rule.put(field, value);
    }
    return this;
  }

  /** Adds a comment that is printed only with a rule. */
  public Finding note(String note) {
    notes.add(note);
    return this;
  }

  public Finding warn(String warning) {
    if (!warnings.contains(warning)) {
      warnings.add(warning);
    }
    return this;
  }

  /** Equal for the findings that take the same lock. */
  Object lockIdentity() {
    return rule.getOrDefault("name", this);
  }

  /** Leaves the finding as a comment, because a rule would not help or would do harm. */
  public Finding noRule(String why) {
    hasRule = false;
    rule.clear();
    return warn("No rule is drafted. " + why);
  }
}
