package dev.lockweave.report;

import dev.lockweave.hold.Census;
import dev.lockweave.hold.Histogram;
import dev.lockweave.hold.LongHold;
import dev.lockweave.hold.Tally;
import dev.lockweave.hold.TopKeys;
import dev.lockweave.host.Version;
import dev.lockweave.key.Expression;
import dev.lockweave.report.fleet.Status;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.Node;
import dev.lockweave.text.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes what {@link Status} reads. Whatever traffic can make grow is cut to a fixed size. */
final class StatusText {
  private static final int MOST_METHODS = 100;
  private static final int MOST_STACKS = 32;
  private static final int MOST_FRAMES = 64;

  private StatusText() {}

  static String of(Node node, Instant started, long beat, Reading reading) {
    Settings settings = reading.settings;
    return Json.of(
        Json.object(
            "format",
            Status.FORMAT,
            "release",
            Version.CURRENT,
            "host",
            node.host,
            "pid",
            node.pid,
            "started",
            started,
            "beat",
            beat,
            "prefix",
            settings.prefix,
            "user",
            settings.user,
            "rules",
            all(reading.matched.entrySet(), each -> rule(each.getKey(), each.getValue(), settings)),
            "unusedAnnotations",
            reading.unusedAnnotations,
            "counts",
            all(
                reading.tallies.entrySet(),
                each -> counts(each.getKey(), each.getValue(), reading.census)),
            "longHolds",
            first(MOST_STACKS, reading.census.longHolds, StatusText::longHold)));
  }

  private static Object rule(Rule rule, Map<String, List<String>> methods, Settings settings) {
    // An adopted key has no stem but the text before its first <expression>.
    boolean exact = Expression.isExactKey(rule.key);
    String whole = exact ? rule.key.get(0).text : "";
    String stem = whole.replaceFirst("(?s)<.*", "");
    return Json.object(
        "name",
        rule.name,
        "origin",
        rule.origin,
        "mode",
        rule.mode.name().toLowerCase(Locale.ROOT),
        "type",
        rule.type,
        "permits",
        rule.permits,
        "exact",
        exact,
        "stem",
        exact ? stem : settings.stem(rule),
        "key",
        exact ? Collections.singleton(whole.substring(stem.length())) : rule.key,
        "each",
        rule.each,
        "digest",
        rule.digestsArguments(),
        "selects",
        rule.methods,
        "matched",
        methods.size(),
        "methods",
        first(
            MOST_METHODS,
            methods.entrySet(),
            each -> Json.object("method", each.getKey(), "arguments", each.getValue())));
  }

  private static Object counts(String name, Tally tally, Census census) {
    Map<String, @Nullable Object> counts = Json.object("name", name);
    for (Tally.Outcome outcome : Tally.Outcome.values()) {
      counts.put(outcome.toString(), tally.calls(outcome));
    }
    counts.putAll(
        Json.object(
            "held", census.held(tally),
            "waiting", census.waiting(tally),
            "lost", tally.losses(),
            "overlaps", tally.overlaps(),
            "waits", buckets(tally.waits),
            "holds", buckets(tally.holds),
            "contended", keys(tally.contended),
            "overlapped", keys(tally.overlapped)));
    return counts;
  }

  /** Each bucket that is in use, under its bound, so that a release may choose other bounds. */
  private static Object buckets(Histogram histogram) {
    double[] bounds = Histogram.bounds();
    long[] counts = histogram.counts();
    Map<String, @Nullable Object> buckets = Json.object();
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
    return all(
        keys.top().entrySet(), each -> Json.object("key", each.getKey(), "count", each.getValue()));
  }

  private static Object longHold(LongHold hold) {
    return Json.object(
        "key", hold.key(),
        "holder", hold.holder(),
        "stack", first(MOST_FRAMES, Arrays.asList(hold.stack()), StackTraceElement::toString));
  }

  private static <T> List<Object> all(Collection<T> items, Function<T, Object> written) {
    return first(items.size(), items, written);
  }

  private static <T> List<Object> first(
      int most, Collection<T> items, Function<T, Object> written) {
    return items.stream().limit(most).map(written).collect(Collectors.toList());
  }
}
