package dev.lockweave.rules;

import dev.lockweave.expression.CanonicalKey;
import dev.lockweave.expression.Expression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Which methods are enforced under which keys. Calls exclude each other only under equal keys. */
final class EnforcedKeys {

  private final Map<List<?>, List<Rule>> rulesByKey = new LinkedHashMap<>();

  EnforcedKeys(List<Rule> rules, Settings settings) {
    for (Rule rule : rules) {
      if (rule.mode == RuleMode.ENFORCE) {
        rulesByKey.computeIfAbsent(key(rule, settings), key -> new ArrayList<>()).add(rule);
      }
    }
  }

  private static List<?> key(Rule rule, Settings settings) {
    return Arrays.asList(
        rule.name,
        LockTypeChecks.family(rule.type),
        CanonicalKey.of(
            texts(rule.key),
            texts(rule.each),
            rule.digestsArguments(),
            settings.user == null ? "" : settings.user.text,
            Collections.emptyList()));
  }

  private static List<String> texts(List<Expression> expressions) {
    return expressions.stream().map(Expression::toString).collect(Collectors.toList());
  }

  /** Why calls under {@code next} would overlap calls that began under this. */
  List<String> refusals(EnforcedKeys next) {
    List<Cover> gained = next.without(this);
    Map<Rule, String> refusals = new LinkedHashMap<>();
    for (Cover lost : without(next)) {
      for (Cover cover : gained) {
        boolean succeeds =
            cover.rule.name.equals(lost.rule.name) || cover.method.overlaps(lost.method);
        if (succeeds && !cover.key.equals(lost.key)) {
          refusals.putIfAbsent(lost.rule, refusal(lost.rule, cover.rule));
          break;
        }
      }
    }
    return new ArrayList<>(refusals.values());
  }

  private static String refusal(Rule old, Rule fresh) {
    return String.format(
        "%s: The lock of the running rule '%s' would be keyed differently, so old and new calls"
            + " could overlap. Add the new rule beside the old one, under a name of its own, and"
            + " remove the old one once every node has both.",
        fresh.origin, old.name);
  }

  /** The methods that this locks under a key that {@code other} does not lock them under. */
  private List<Cover> without(EnforcedKeys other) {
    List<Cover> covers = new ArrayList<>();
    rulesByKey.forEach(
        (key, rules) -> {
          List<MethodPattern> kept = new ArrayList<>();
          for (Rule rule : other.rulesByKey.getOrDefault(key, Collections.emptyList())) {
            kept.addAll(rule.methods);
          }
          for (Rule rule : rules) {
            for (MethodPattern method : rule.methods) {
              if (kept.stream().noneMatch(method::overlaps)) {
                covers.add(new Cover(rule, key, method));
              }
            }
          }
        });
    return covers;
  }

  private static final class Cover {
    final Rule rule;
    final List<?> key;
    final MethodPattern method;

    Cover(Rule rule, List<?> key, MethodPattern method) {
      this.rule = rule;
      this.key = key;
      this.method = method;
    }
  }
}
