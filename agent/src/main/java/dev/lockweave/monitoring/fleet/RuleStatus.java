package dev.lockweave.monitoring.fleet;

import com.grack.nanojson.JsonObject;
import dev.lockweave.text.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One rule of one node, from the file or from an annotation. */
public final class RuleStatus {
  public final String name;
  public final String mode;
  public final KeyDefinition keying;

  /** How many methods it has matched; a node lists only so many. */
  public final int matched;

  /** The rule's patterns, which are known before any class is loaded. */
  final List<String> selects;

  /** The names of each matched method's arguments. */
  final Map<String, List<String>> arguments = new LinkedHashMap<>();

  private final String origin;

  RuleStatus(JsonObject fields, String user) {
    name = fields.getString("name", "");
    origin = fields.getString("origin", "");
    mode = fields.getString("mode", "");
    keying = new KeyDefinition(fields, user);
    matched = fields.getInt("matched");
    selects = NodeStatus.strings(fields, "selects");
    NodeStatus.objects(fields, "methods")
        .forEach(
            each ->
                arguments.put(each.getString("method", ""), NodeStatus.strings(each, "arguments")));
  }

  public List<String> methods() {
    return new ArrayList<>(arguments.keySet());
  }

  Map<String, @Nullable Object> json() {
    return Json.object(
        "name", name,
        "origin", origin,
        "mode", mode,
        "type", keying.type,
        "key", keying.template(),
        "selects", selects,
        "matched", matched,
        "methods", methods());
  }
}
