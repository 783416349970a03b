package dev.lockweave.store.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.redisson.connection.MasterSlaveEntry;

/**
 * Tells a single server from a proxy or service that spreads keys over shards. A proxy sends a
 * script to the shard of its first key, so its other keys could be locked on two shards at once.
 */
final class ShardingTrial {
  /** With two equal shards, all of them land on one once in four billion times. */
  private static final int SAMPLE_KEYS = 32;

  private static final LuaScript WRITE =
      new LuaScript("return {redis.call('set', KEYS[1], 1, 'px', 60000)}");
  private static final LuaScript FIND = new LuaScript("return {redis.call('exists', KEYS[#KEYS])}");
  private static final LuaScript DELETE = new LuaScript("return {redis.call('del', KEYS[1])}");
  private static final LuaScript NOTHING = new LuaScript("return {}");

  private final RedissonSession session;
  private final MasterSlaveEntry master;

  ShardingTrial(RedissonSession session, MasterSlaveEntry master) {
    this.session = session;
    this.master = master;
  }

  /** True if any keys may share a script. It fails if the server refuses one of the steps. */
  CompletableFuture<Boolean> isSingleServer() {
    String token = randomKey();
    return eval(WRITE, token)
        .thenCompose(written -> sample(() -> eval(FIND, randomKey(), token)))
        .whenComplete((found, failure) -> eval(DELETE, token))
        .thenCompose(
            found ->
                found.stream().allMatch(reply -> reply.get(0).equals(1L))
                    ? acceptsKeylessCommands()
                    : completedFuture(false));
  }

  /** Fails if the server is one node of a cluster, and redirects other nodes' keys. */
  CompletableFuture<?> requireAllKeysServed() {
    return sample(() -> eval(NOTHING, randomKey()))
        .exceptionally(
            failure -> {
              if (RedisErrors.isKeyOnTheMove(failure)) {
                throw new CompletionException(failure);
              }
              return Collections.emptyList();
            });
  }

  /** A proxy with one shard today can have two tomorrow, and cannot route these. */
  private CompletableFuture<Boolean> acceptsKeylessCommands() {
    return eval(NOTHING)
        .thenCompose(
            accepted ->
                session
                    .command(master, "SCAN", 0, "MATCH", randomKey(), "COUNT", 1)
                    .handle(
                        (page, failure) -> {
                          if (failure != null
                              && !RedisErrors.describe(failure).contains("NOPERM")) {
                            throw new CompletionException(failure);
                          }
                          return true;
                        }));
  }

  private static CompletableFuture<List<List<Object>>> sample(
      Supplier<CompletableFuture<List<Object>>> call) {
    List<CompletableFuture<List<Object>>> replies =
        Stream.generate(call).limit(SAMPLE_KEYS).collect(Collectors.toList());
    return CompletableFuture.allOf(replies.toArray(new CompletableFuture<?>[0]))
        .thenApply(
            all -> replies.stream().map(CompletableFuture::join).collect(Collectors.toList()));
  }

  private CompletableFuture<List<Object>> eval(LuaScript script, String... keys) {
    return session.eval(script, false, 0, Arrays.asList(keys), Collections.emptyList());
  }

  private static String randomKey() {
    return "lockweave_trial:" + Long.toHexString(ThreadLocalRandom.current().nextLong());
  }
}
