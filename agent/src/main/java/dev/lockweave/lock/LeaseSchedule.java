package dev.lockweave.lock;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lockweave.store.ClaimTerms;
import dev.lockweave.text.Printable;
import java.time.Duration;

/**
 * Until when this node relies on a {@link Lease}, and when to renew it next. All times are from
 * {@link System#nanoTime}. The lease's monitor guards each change.
 */
final class LeaseSchedule {
  private static final long MAX_RETRY_DELAY = MILLISECONDS.toNanos(250);

  /** The store is told who a handed-over lock's holder is once that call has lasted this long. */
  private static final long PUBLISH_HOLDER_AFTER = MILLISECONDS.toNanos(100);

  private final long leaseNanos;
  private final boolean extendedByRenewal;

  private volatile long deadline;
  private volatile long renewalDueAt;
  private volatile int renewalsInFlight;

  /** It counts from {@code requestedAt}, because the store may have begun it at any time since. */
  LeaseSchedule(ClaimTerms terms, long requestedAt) {
    leaseNanos = MILLISECONDS.toNanos(terms.leaseMillis);
    extendedByRenewal = terms.renewed;
    deadline = deadlineFrom(requestedAt);
    renewalDueAt = requestedAt + leaseNanos / 3;
  }

  /** What is left of a lease that is handed over now. */
  LeaseSchedule(LeaseSchedule previous, long now) {
    leaseNanos = previous.leaseNanos;
    extendedByRenewal = previous.extendedByRenewal;
    deadline = previous.deadline;
    renewalDueAt = now + Math.min(previous.renewalDueAt - now, PUBLISH_HOLDER_AFTER);
  }

  /** One per cent is left in case the store's clock runs faster than ours. */
  private long deadlineFrom(long requestedAt) {
    return requestedAt + leaseNanos - leaseNanos / 100;
  }

  boolean hasExpired(long now) {
    return now - deadline >= 0;
  }

  String describeExpiry() {
    String length = Printable.duration(Duration.ofNanos(leaseNanos));
    return extendedByRenewal
        ? "it could not be renewed within its lease of " + length
        : "its fixed lease of " + length + " ran out";
  }

  /** The time that a database is given to complete a commit. */
  long commitNanos() {
    return leaseNanos / 3;
  }

  boolean isTooShortForCommit(long now) {
    return extendedByRenewal && deadline - now < commitNanos();
  }

  long nextMaintenanceAt() {
    return isRenewing() || deadline - renewalDueAt < 0 ? deadline : renewalDueAt;
  }

  /** One that would fall due before the next sweep is due now, so that many share a batch. */
  boolean isRenewalDue(long now, long nanosToNextSweep) {
    return !isRenewing() && renewalDueAt - now <= Math.min(nanosToNextSweep, leaseNanos / 12);
  }

  boolean isRenewing() {
    return renewalsInFlight > 0;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // The caller holds the lease's monitor.
  void renewalStarted() {
    renewalsInFlight++;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // The caller holds the lease's monitor.
  void renewalEnded(long requestedAt, boolean answered, boolean stillHeld) {
    renewalsInFlight--;
    renewalDueAt =
        requestedAt + (answered ? leaseNanos / 3 : Math.min(leaseNanos / 10, MAX_RETRY_DELAY));
    if (stillHeld && extendedByRenewal) {
      deadline = deadlineFrom(requestedAt);
    }
  }
}
