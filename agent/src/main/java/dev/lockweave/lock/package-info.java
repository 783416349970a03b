/**
 * A hold's life. An {@link dev.lockweave.lock.Attempt} makes one {@code Acquisition} per key, which
 * queues in that key's {@code LocalWaitQueue} and then asks the store. What the store gives is a
 * {@code Lease}, renewed by the {@code LeaseRenewer}. A tenure serves one {@code Grant} at a time,
 * and a grant has one {@link dev.lockweave.lock.HeldLock} for each nested call.
 *
 * <p>Nothing here calls out while it holds a monitor, so the store's threads never wait for long.
 */
@NullMarked
package dev.lockweave.lock;

import org.jspecify.annotations.NullMarked;
