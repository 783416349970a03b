package dev.lockweave.cli.check;

import com.grack.nanojson.JsonObject;
import dev.lockweave.host.Log;
import dev.lockweave.rules.Rule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a check has found. */
public final class CheckReport {
  private final Set<String> problems = new LinkedHashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  /** For each rule, the shape of its key by matched method. */
  private final Map<Rule, Map<String, String>> matches = new LinkedHashMap<>();

  private final List<String> storeFindings = new ArrayList<>();
  private boolean storeWorks;

  /** Something that would fail calls, or leave them unlocked. */
  public void problem(String problem) {
    problems.add(Log.scrub(problem));
  }

  /** Something that may be wrong, but that only the running application can show. */
  void warning(String warning) {
    warnings.add(Log.scrub(warning));
  }

  /** Notes what the store is, and what it lacks. */
  public void describeStore(List<String> findings) {
    findings.forEach(finding -> storeFindings.add(Log.scrub(finding)));
  }

  /** Notes how a trial of the store ended: null if it went well. */
  public void store(@Nullable String failure) {
    storeWorks = failure == null;
    if (failure != null) {
      problem("The store cannot be used: " + failure);
    }
  }

  public void add(Rule rule) {
    matches.putIfAbsent(rule, new LinkedHashMap<>());
  }

  void match(Rule rule, String method, String key) {
    matches.computeIfAbsent(rule, annotation -> new LinkedHashMap<>()).put(method, key);
  }

  public boolean isFine() {
    return problems.isEmpty();
  }

  /** Each rule with its methods, and then what is wrong. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    matches.forEach(
        (rule, methods) -> {
          lines.add("Rule " + rule + ": " + rule.type + ", " + rule.mode);
          methods.forEach((method, key) -> lines.add("  " + method + " -> " + key));
        });
    lines.addAll(storeFindings);
    if (storeWorks) {
      lines.add("The store granted and released a trial lock.");
    }
    warnings.forEach(warning -> lines.add("Warning: " + warning));
    problems.forEach(problem -> lines.add("Problem: " + problem));
    lines.add(problems.size() + " problem(s), " + warnings.size() + " warning(s).");
    return lines;
  }

  public JsonObject json() {
    List<Object> rules = new ArrayList<>();
    matches.forEach(
        (rule, keys) -> {
          List<Object> methods = new ArrayList<>();
          keys.forEach(
              (method, key) ->
                  methods.add(
                      JsonObject.builder().value("method", method).value("key", key).done()));
          rules.add(
              JsonObject.builder()
                  .value("name", rule.name)
                  .value("origin", rule.origin)
                  .value("type", rule.type.toString())
                  .value("mode", rule.mode.toString())
                  .array("methods", methods)
                  .done());
        });
    return JsonObject.builder()
        .value("ok", isFine())
        .array("problems", problems)
        .array("warnings", warnings)
        .array("store", storeFindings)
        .array("rules", rules)
        .done();
  }
}
