/**
 * Acquires, re-enters, renews and releases locks. {@link dev.lockweave.lock.LockManager} starts an
 * {@code Acquisition} for each key, which waits in that key's {@code LocalWaitQueue} and then asks
 * the store. What the store grants becomes a {@code Lease}, which the {@code LeaseRenewer} keeps
 * alive. Each call that shares the lease has a {@link dev.lockweave.lock.HeldLock}. A call that is
 * only observed has an {@code Observation} in place of a lease, which the {@code OverlapChecker}
 * takes to the store in the background.
 *
 * <p>No class in this package calls the store or completes a future while it holds a monitor, so
 * the store's threads never wait for long.
 */
@NullMarked
package dev.lockweave.lock;

import org.jspecify.annotations.NullMarked;
