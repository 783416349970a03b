/**
 * A hold's life. An {@link dev.lockweave.hold.Attempt} makes one {@code Bid} per key, which queues
 * in that key's {@code Line} and then asks the store. What the store gives is a {@code Tenure},
 * renewed by the {@code Keeper}. A tenure serves one {@code Grant} at a time, and a grant has one
 * {@link dev.lockweave.hold.Hold} for each nested call.
 *
 * <p>Nothing here calls out while it holds a monitor, so the store's threads never wait for long.
 */
@NullMarked
package dev.lockweave.hold;

import org.jspecify.annotations.NullMarked;
