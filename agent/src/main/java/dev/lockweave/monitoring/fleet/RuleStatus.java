package dev.lockweave.monitoring.fleet;

import com.grack.nanojson.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One rule of one node, from the file or from an annotation. */
public final class RuleStatus {
  public final String name;
  public final String mode;
  public final KeyDefinition keyDefinition;

  /** How many methods it has matched; the list of them may be cut short. */
  public final int matched;

  /** The rule's patterns, which are known before any class is loaded. */
  final List<String> selects;

  /** The names of each matched method's arguments. */
  final Map<String, List<String>> arguments = new LinkedHashMap<>();

  /** Empty for a node of release 0.1.0, which does not publish it. */
  final Optional<Duration> warnHold;

  private final String origin;

  RuleStatus(JsonObject fields, String user) {
    name = fields.getString("name", "");
    origin = fields.getString("origin", "");
    mode = fields.getString("mode", "");
    keyDefinition = new KeyDefinition(fields, user);
    matched = fields.getInt("matched");
    warnHold =
        Optional.ofNullable(fields.getNumber("warnHoldMillis"))
            .map(millis -> Duration.ofMillis(millis.longValue()));
    selects = NodeStatus.strings(fields, "selects");
    NodeStatus.objects(fields, "methods")
        .forEach(
            each ->
                arguments.put(each.getString("method", ""), NodeStatus.strings(each, "arguments")));
  }

  public List<String> methods() {
    return new ArrayList<>(arguments.keySet());
  }

  JsonObject json() {
    return JsonObject.builder()
        .value("name", name)
        .value("origin", origin)
        .value("mode", mode)
        .value("type", keyDefinition.type)
        .value("key", keyDefinition.template())
        .array("selects", selects)
        .value("matched", matched)
        .array("methods", methods())
        .done();
  }
}
