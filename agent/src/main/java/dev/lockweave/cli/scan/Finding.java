package dev.lockweave.cli.scan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;

/**
 * A method or an annotation that may need a distributed lock, and the rule that is drafted for it.
 */
final class Finding {
  final String method;
  final String signature;
  final String reason;
  final List<String> warnings = new ArrayList<>();
  final List<String> notes = new ArrayList<>();

  /** The rule's fields, as texts, numbers, lists and maps; empty where no rule would do. */
  final Map<String, Object> rule = new LinkedHashMap<>();

  boolean guardsMemory;

  private boolean hasRule = true;

  Finding(String reason, String method, String signature) {
    this.reason = reason;
    this.method = method;
    this.signature = signature;
  }

  Finding(Method found, String reason) {
    this(reason, found.pattern(), found.signature());
    set("method", method);
    if (found.is(Opcodes.ACC_SYNTHETIC)) {
      noRule("It is in a lambda or in generated code. Select the method that runs it.");
    }
  }

  Finding set(String field, Object value) {
    if (hasRule) {
      rule.put(field, value);
    }
    return this;
  }

  /** What the findings that take one lock have in common. */
  Object lock() {
    return rule.getOrDefault("name", this);
  }

  void noRule(String why) {
    hasRule = false;
    rule.clear();
    warnings.add("No rule is drafted. " + why);
  }
}
