package dev.lockweave.monitoring;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import dev.lockweave.expression.Expression;
import dev.lockweave.host.Version;
import dev.lockweave.lock.LockSnapshot;
import dev.lockweave.lock.LongHold;
import dev.lockweave.metrics.DurationHistogram;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.metrics.ObservedCalls;
import dev.lockweave.metrics.TopKeys;
import dev.lockweave.monitoring.fleet.NodeStatus;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.NodeIdentity;
import dev.lockweave.text.Printable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes what {@link NodeStatus} reads. Every list that grows with traffic has a size limit. */
final class NodeStatusWriter {
  private static final int MAX_METHODS = 100;
  private static final int MAX_STACKS = 32;
  private static final int MAX_FRAMES = 64;

  private NodeStatusWriter() {}

  static String of(NodeIdentity node, Instant started, long sequence, NodeSnapshot snapshot) {
    Settings settings = snapshot.settings;
    LockSnapshot lockSnapshot = snapshot.lockSnapshot;
    JsonObject status = new JsonObject();
    status.put("format", NodeStatus.FORMAT);
    status.put("release", Version.CURRENT);
    status.put("host", node.host);
    status.put("pid", node.pid);
    status.put("started", started.toString());
    status.put("beat", sequence);
    status.put("publishedAt", snapshot.takenAt.toEpochMilli());
    status.put("prefix", settings.prefix);
    status.put("user", Objects.toString(settings.user, null));
    status.put("rules", all(snapshot.matched, (rule, methods) -> rule(rule, methods, settings)));
    status.put("unusedAnnotations", snapshot.unusedAnnotations);
    status.put(
        "counts",
        all(snapshot.metricsByName, (name, metrics) -> counts(name, metrics, lockSnapshot)));
    status.put("longHolds", first(MAX_STACKS, lockSnapshot.longHolds, NodeStatusWriter::longHold));
    status.put("waiters", PublishedWaiters.of(lockSnapshot.waiters, snapshot.takenAt));
    return Printable.ascii(JsonWriter.string(status));
  }

  private static Object rule(Rule rule, Map<String, List<String>> methods, Settings settings) {
    // The fixed start of an exact-key is the text before its first <expression>.
    boolean exact = Expression.isExactKey(rule.key);
    String whole = exact ? rule.key.get(0).text : "";
    String fixedStart = whole.replaceFirst("(?s)<.*", "");
    JsonObject fields = new JsonObject();
    fields.put("name", rule.name);
    fields.put("origin", rule.origin);
    fields.put("mode", rule.mode.name().toLowerCase(Locale.ROOT));
    fields.put("type", rule.type.toString());
    fields.put("permits", rule.permits);
    fields.put("warnHoldMillis", rule.warnHold.toMillis());
    fields.put("exact", exact);
    fields.put("stem", exact ? fixedStart : settings.keyPrefix(rule));
    fields.put(
        "key",
        exact ? Collections.singleton(whole.substring(fixedStart.length())) : texts(rule.key));
    fields.put("each", texts(rule.each));
    fields.put("digest", rule.digestsArguments());
    fields.put("selects", texts(rule.methods));
    fields.put("matched", methods.size());
    fields.put("methods", first(MAX_METHODS, methods.entrySet(), NodeStatusWriter::method));
    return fields;
  }

  private static Object method(Map.Entry<String, List<String>> arguments) {
    return JsonObject.builder()
        .value("method", arguments.getKey())
        .array("arguments", arguments.getValue())
        .done();
  }

  private static Object counts(String name, LockMetrics metrics, LockSnapshot lockSnapshot) {
    JsonObject counts = new JsonObject();
    counts.put("name", name);
    for (LockMetrics.Outcome outcome : LockMetrics.Outcome.values()) {
      counts.put(outcome.toString(), metrics.calls(outcome));
    }
    counts.put("held", lockSnapshot.held(metrics));
    counts.put("waiting", lockSnapshot.waiting(metrics));
    counts.put("lost", metrics.losses());
    counts.put("overlaps", metrics.overlaps());
    counts.put("waits", buckets(metrics.waits));
    counts.put("holds", buckets(metrics.holds));
    counts.put("contended", keys(metrics.contended));
    counts.put("overlapped", keys(metrics.overlapped));
    counts.put("contendedComplete", metrics.contended.isComplete());
    counts.put("overlappedComplete", metrics.overlapped.isComplete());
    counts.put("skipped", metrics.skips());
    counts.put("unchecked", metrics.unchecked());
    counts.put("wouldFail", metrics.wouldFail());
    counts.put("observedMethods", observedMethods(metrics.observedMethods()));
    return counts;
  }

  /** The methods that have been called, those with the most findings first. */
  private static List<JsonObject> observedMethods(Collection<ObservedCalls> methods) {
    Comparator<JsonObject> byFindings =
        Comparator.<JsonObject>comparingLong(
                json -> json.getLong("overlaps") + json.getLong("wouldFail"))
            .thenComparingLong(json -> json.getLong("observed"));
    return methods.stream()
        .filter(each -> each.calls.sum() + each.wouldFail.sum() > 0)
        .map(
            each ->
                JsonObject.builder()
                    .value("method", each.method)
                    .value("observed", each.calls.sum())
                    .value("overlaps", each.overlaps.sum())
                    .value("unchecked", each.unchecked.sum())
                    .value("wouldFail", each.wouldFail.sum())
                    .done())
        .sorted(byFindings.reversed())
        .limit(MAX_METHODS)
        .collect(Collectors.toList());
  }

  /** The non-empty buckets, keyed by upper bound so that another release may use other bounds. */
  private static Object buckets(DurationHistogram histogram) {
    double[] bounds = DurationHistogram.bounds();
    long[] counts = histogram.counts();
    JsonObject buckets = new JsonObject();
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] > 0) {
        buckets.put(
            i < bounds.length
                ? BigDecimal.valueOf(bounds[i]).stripTrailingZeros().toPlainString()
                : "Infinity",
            counts[i]);
      }
    }
    return buckets;
  }

  private static Object keys(TopKeys keys) {
    return first(
        Integer.MAX_VALUE,
        keys.top(),
        each ->
            JsonObject.builder()
                .value("key", each.key)
                .value("count", each.count)
                .value("exact", each.isExact())
                .done());
  }

  private static Object longHold(LongHold hold) {
    return JsonObject.builder()
        .value("key", hold.key())
        .value("holder", hold.holder())
        .value("transaction", hold.openTransaction())
        .array("stack", first(MAX_FRAMES, Arrays.asList(hold.stack()), StackTraceElement::toString))
        .done();
  }

  private static List<Object> texts(Collection<?> items) {
    return first(items.size(), items, Object::toString);
  }

  private static <K, V> List<Object> all(Map<K, V> items, BiFunction<K, V, Object> toJson) {
    return first(
        items.size(), items.entrySet(), item -> toJson.apply(item.getKey(), item.getValue()));
  }

  private static <T> List<Object> first(
      int limit, Collection<T> items, Function<T, Object> toJson) {
    return items.stream().limit(limit).map(toJson).collect(Collectors.toList());
  }
}
