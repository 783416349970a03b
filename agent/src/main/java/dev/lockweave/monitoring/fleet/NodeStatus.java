package dev.lockweave.monitoring.fleet;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import dev.lockweave.store.StoredLock;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one node has published. It is a format between releases: a release may add fields, which
 * older ones ignore, and raises {@link #FORMAT} only to change what a field means.
 */
public final class NodeStatus {
  public static final int FORMAT = 1;

  public final String id;
  public final String release;
  public final String host;
  public final String pid;

  /** False for another format, of which only the node's identity is read. */
  public final boolean readable;

  /** Changes each time the node publishes. */
  public final long sequence;

  public final List<RuleStatus> rules;

  /** The adopted annotations that no loaded method carries. */
  public final List<String> unusedAnnotations;

  final String prefix;
  private final JsonObject fields;

  NodeStatus(String id, String text) {
    JsonObject published = parse(text);
    this.id = id;
    this.release = published.getString("release", "?");
    this.host = published.getString("host", "?");
    this.pid = published.getString("pid", "?");
    this.readable = published.getInt("format") == FORMAT;
    this.fields = readable ? published : new JsonObject();
    this.sequence = fields.getLong("beat");
    this.prefix = fields.getString("prefix", "");
    this.unusedAnnotations = strings(fields, "unusedAnnotations");
    String user = fields.getString("user", "");
    this.rules =
        objects(fields, "rules")
            .map(rule -> new RuleStatus(rule, user))
            .collect(Collectors.toList());
  }

  private static JsonObject parse(String text) {
    try {
      return JsonParser.object().from(text);
    } catch (JsonParserException malformed) {
      return new JsonObject();
    }
  }

  static Stream<JsonObject> objects(JsonObject owner, String field) {
    return items(owner, field, JsonObject.class);
  }

  static List<String> strings(JsonObject owner, String field) {
    return items(owner, field, String.class).collect(Collectors.toList());
  }

  private static <T> Stream<T> items(JsonObject owner, String field, Class<T> type) {
    return owner.getArray(field, new JsonArray()).stream().filter(type::isInstance).map(type::cast);
  }

  /** One of the counts that the rules with this lock name share, such as {@code busy}. */
  public long count(String lockName, String count) {
    return objects(fields, "counts")
        .filter(counts -> lockName.equals(counts.getString("name")))
        .mapToLong(counts -> counts.getLong(count))
        .sum();
  }

  /** Empty unless this node has that lock, for longer than {@code warn-hold}. */
  List<String> stackOf(StoredLock lock) {
    return objects(fields, "longHolds")
        .filter(hold -> lock.key.equals(hold.getString("key")))
        .filter(hold -> lock.holder.equals(hold.getString("holder")))
        .map(hold -> strings(hold, "stack"))
        .findFirst()
        .orElse(Collections.emptyList());
  }

  /** Equal for two nodes that have identical rules. */
  List<@Nullable Object> ruleSet() {
    return Arrays.asList(fields.get("user"), fields.get("rules"));
  }

  public JsonObject json() {
    return JsonObject.builder()
        .value("id", id)
        .value("release", release)
        .value("host", host)
        .value("pid", pid)
        .value("readable", readable)
        .value("started", fields.getString("started"))
        .value("prefix", prefix)
        .array("rules", rules.stream().map(RuleStatus::json).collect(Collectors.toList()))
        .array("unusedAnnotations", unusedAnnotations)
        .array("counts", objects(fields, "counts").collect(Collectors.toList()))
        .done();
  }

  @Override
  public String toString() {
    return "pid " + pid + " on " + host;
  }
}
