package dev.lockweave.report;

import dev.lockweave.hold.Histogram;
import dev.lockweave.store.Health;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** Where the metrics come from. It measures the store from the start, before any scrape. */
final class Vitals {
  final Supplier<Reading> readings;
  final Health health;
  final IntSupplier disagreements;
  final Histogram roundTrips = new Histogram();

  Vitals(Supplier<Reading> readings, Health health, IntSupplier disagreements) {
    this.readings = readings;
    this.health = health;
    this.disagreements = disagreements;
    health.onRoundTrip(roundTrips::record);
  }
}
