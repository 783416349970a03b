package dev.lockweave.monitoring;

import dev.lockweave.metrics.DurationHistogram;
import dev.lockweave.store.StoreHealth;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** Where the metrics come from. It measures the store from the start, before any scrape. */
final class MetricsSource {
  final Supplier<NodeSnapshot> readings;
  final StoreHealth health;
  final IntSupplier disagreements;
  final DurationHistogram roundTrips = new DurationHistogram();

  MetricsSource(Supplier<NodeSnapshot> readings, StoreHealth health, IntSupplier disagreements) {
    this.readings = readings;
    this.health = health;
    this.disagreements = disagreements;
    health.onRoundTrip(roundTrips::record);
  }
}
