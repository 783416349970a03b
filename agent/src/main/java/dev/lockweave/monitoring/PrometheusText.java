package dev.lockweave.monitoring;

import dev.lockweave.host.Log;
import dev.lockweave.host.Version;
import dev.lockweave.metrics.DurationHistogram;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.rules.RuleMode;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** One scrape, in Prometheus's text format. No label ever holds a key. */
final class PrometheusText {
  static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private final MetricSnapshots.Builder families = MetricSnapshots.builder();
  private final NodeSnapshot snapshot;

  private PrometheusText(NodeSnapshot snapshot) {
    this.snapshot = snapshot;
  }

  static byte[] scrape(MetricsSource source) throws IOException {
    PrometheusText scrape = new PrometheusText(source.snapshots.get());
    scrape.addRules();
    scrape.addNode(source);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, scrape.families.build());
    return text.toByteArray();
  }

  private void addRules() {
    histogram(
        "wait_seconds",
        "Time until a call had its lock or was turned away.",
        byRule(metrics -> metrics.waits));
    histogram("hold_seconds", "Time for which a lock was held.", byRule(metrics -> metrics.holds));
    counter("calls", "Calls by outcome. Re-entries do not count.", calls());
    counter("locks_lost", "Locks lost while their call was running.", byRule(LockMetrics::losses));
    counter(
        "observed_overlaps",
        "Observed calls that an enforced rule would have held back.",
        byRule(LockMetrics::overlaps));
    counter(
        "observed_unchecked",
        "Observed calls for which the store gave no answer.",
        byRule(LockMetrics::unchecked));
    counter(
        "observed_failures",
        "Observed calls that an enforced rule would have failed.",
        byRule(LockMetrics::wouldFail));
    counter(
        "calls_skipped",
        "Busy calls that returned without running and without an error.",
        byRule(LockMetrics::skips));
    gauge("locks_held", "Locks held now.", byRule(snapshot.lockSnapshot::held));
    gauge(
        "waiters",
        "Calls waiting for a lock that is taken.",
        byRule(snapshot.lockSnapshot::waiting));
    gauge(
        "longest_wait_seconds",
        "How long the oldest of those calls has waited.",
        byRule(snapshot.lockSnapshot::longestWaitSeconds));
    gauge(
        "unmatched_rules",
        "Rules of this name that are not off and have matched no method.",
        unmatched());
  }

  private void addNode(MetricsSource source) {
    histogram("store_latency_seconds", "Round trips to the store.", unlabelled(source.roundTrips));
    gauge(
        "store_up",
        "1 while every part of the store can grant locks.",
        unlabelled(source.health.get().isUp() ? 1 : 0));
    counter(
        "store_outages",
        "Outages of the store, or of a part of it.",
        unlabelled(source.health.get().outages()));
    gauge(
        "disagreements",
        "Locks that another node keys differently.",
        unlabelled(source.disagreements.getAsInt()));
    counter(
        "log_lines_dropped",
        "Log lines that were dropped so that locking did not wait for the log.",
        unlabelled(Log.droppedLines()));
    gauge(
        "release",
        "The agent's release.",
        Collections.singletonMap(Labels.of("release", Version.CURRENT), 1));
  }

  private Map<Labels, Long> calls() {
    Map<Labels, Long> calls = new HashMap<>();
    for (LockMetrics.Outcome outcome : LockMetrics.Outcome.values()) {
      byRule(metrics -> metrics.calls(outcome))
          .forEach((rule, count) -> calls.put(rule.add("outcome", outcome.toString()), count));
    }
    return calls;
  }

  private Map<Labels, Integer> unmatched() {
    Map<Labels, Integer> unmatched = new HashMap<>();
    snapshot.matched.forEach(
        (rule, methods) ->
            unmatched.merge(
                label(rule.name),
                rule.mode != RuleMode.OFF && methods.isEmpty() ? 1 : 0,
                Integer::sum));
    snapshot.unusedAnnotations.forEach(annotation -> unmatched.put(label("@" + annotation), 1));
    return unmatched;
  }

  private <T> Map<Labels, T> byRule(Function<LockMetrics, T> value) {
    Map<Labels, T> values = new HashMap<>();
    snapshot.metricsByName.forEach(
        (name, metrics) -> values.put(label(name), value.apply(metrics)));
    return values;
  }

  private static Labels label(String rule) {
    return Labels.of("rule", rule);
  }

  private static <T> Map<Labels, T> unlabelled(T value) {
    return Collections.singletonMap(Labels.EMPTY, value);
  }

  private void counter(String name, String help, Map<Labels, Long> values) {
    CounterSnapshot.Builder counter =
        CounterSnapshot.builder().name("lockweave_" + name).help(help);
    values.forEach(
        (labels, value) ->
            counter.dataPoint(
                CounterDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value.doubleValue())
                    .build()));
    families.metricSnapshot(counter.build());
  }

  private void gauge(String name, String help, Map<Labels, ? extends Number> values) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name("lockweave_" + name).help(help);
    values.forEach(
        (labels, value) ->
            gauge.dataPoint(
                GaugeDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value.doubleValue())
                    .build()));
    families.metricSnapshot(gauge.build());
  }

  private void histogram(String name, String help, Map<Labels, DurationHistogram> values) {
    double[] bounds =
        DoubleStream.concat(
                Arrays.stream(DurationHistogram.bounds()),
                DoubleStream.of(Double.POSITIVE_INFINITY))
            .toArray();
    HistogramSnapshot.Builder histogram =
        HistogramSnapshot.builder().name("lockweave_" + name).help(help);
    values.forEach(
        (labels, value) ->
            histogram.dataPoint(
                HistogramDataPointSnapshot.builder()
                    .labels(labels)
                    .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, value.counts()))
                    .sum(value.totalSeconds())
                    .build()));
    families.metricSnapshot(histogram.build());
  }
}
