package dev.lockweave.monitoring;

import dev.lockweave.metrics.DurationHistogram;
import dev.lockweave.store.StoreHealth;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** The inputs of a scrape. It records the store's round trips from the moment it is created. */
final class MetricsSource {
  final Supplier<NodeSnapshot> snapshots;
  final Supplier<StoreHealth> health;
  final IntSupplier disagreements;
  final DurationHistogram roundTrips = new DurationHistogram();

  MetricsSource(
      Supplier<NodeSnapshot> snapshots, Supplier<StoreHealth> health, IntSupplier disagreements) {
    this.snapshots = snapshots;
    this.health = health;
    this.disagreements = disagreements;
    health.get().onRoundTrip(roundTrips::record);
  }
}
