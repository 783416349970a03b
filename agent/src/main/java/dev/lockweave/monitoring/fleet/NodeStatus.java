package dev.lockweave.monitoring.fleet;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import dev.lockweave.store.StoredLock;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  /** By the node's own clock. */
  final Instant publishedAt;

  private final JsonObject fields;
  private final Map<String, List<RuleStatus>> rulesByName;
  private final Map<String, JsonObject> countsByName = new HashMap<>();

  /** By key and holder text. */
  private final Map<List<String>, JsonObject> longHolds = new HashMap<>();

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
    this.rulesByName = rules.stream().collect(Collectors.groupingBy(rule -> rule.name));
    this.publishedAt = Instant.ofEpochMilli(fields.getLong("publishedAt"));
    objects(fields, "counts").forEach(counts -> countsByName.put(counts.getString("name"), counts));
    objects(fields, "longHolds")
        .forEach(
            hold ->
                longHolds.put(
                    Arrays.asList(hold.getString("key"), hold.getString("holder")), hold));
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
    return counts(lockName).getLong(count);
  }

  /** What observe mode has counted for each method under this lock name. */
  public List<JsonObject> observedMethods(String lockName) {
    return objects(counts(lockName), "observedMethods").collect(Collectors.toList());
  }

  private JsonObject counts(String lockName) {
    return countsByName.getOrDefault(lockName, new JsonObject());
  }

  List<RuleStatus> rulesNamed(String lockName) {
    return rulesByName.getOrDefault(lockName, Collections.emptyList());
  }

  /** How many calls wait on this node, whether or not {@link #waiters} lists them. */
  long waiterCount() {
    return countsByName.values().stream().mapToLong(counts -> counts.getLong("waiting")).sum();
  }

  Stream<Waiter> waiters() {
    return objects(fields, "waiters").map(waiter -> new Waiter(this, waiter));
  }

  /** What this node says about a lock that it has held for longer than {@code warn-hold}. */
  Optional<JsonObject> longHold(StoredLock lock) {
    return Optional.ofNullable(longHolds.get(Arrays.asList(lock.key, lock.holder)));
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
