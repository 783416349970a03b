/**
 * Locks in Redis. Redisson connects, finds the masters and subscribes; the scripts are the agent's
 * own. A request goes from {@code RedisTransport} to the {@code RedisMaster} of its key, whose
 * {@code BatchSender} sends it in a {@code ScriptCall}. All of this runs on one {@code
 * RedisEventLoop}.
 */
@NullMarked
package dev.lockweave.store.redis;

import org.jspecify.annotations.NullMarked;
