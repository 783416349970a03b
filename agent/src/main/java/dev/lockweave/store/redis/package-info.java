/** Locks in Redis. Redisson finds the masters and opens the connections; the scripts are ours. */
@NullMarked
package dev.lockweave.store.redis;

import org.jspecify.annotations.NullMarked;
