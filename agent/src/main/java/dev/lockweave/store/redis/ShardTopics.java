package dev.lockweave.store.redis;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.redisson.client.ChannelName;
import org.redisson.client.RedisClient;
import org.redisson.client.RedisPubSubConnection;
import org.redisson.client.RedisPubSubListener;
import org.redisson.client.codec.StringCodec;
import org.redisson.client.protocol.pubsub.PubSubType;
import org.redisson.connection.MasterSlaveEntry;

/**
 * A cluster's shard channels, on one connection to each master. {@code RShardedTopic} cannot be
 * used: when a slot moves, Redisson 4.8 resubscribes with a null codec, fails, and keeps a lock
 * that later subscriptions need.
 */
final class ShardTopics {
  private final IntFunction<@Nullable MasterSlaveEntry> masterOfSlot;
  private final Map<RedisClient, CompletableFuture<RedisPubSubConnection>> connections =
      new HashMap<>();

  ShardTopics(IntFunction<@Nullable MasterSlaveEntry> masterOfSlot) {
    this.masterOfSlot = masterOfSlot;
  }

  Topic topic(String channel, int slot) {
    return new ShardTopic(new ChannelName(channel), slot);
  }

  private @Nullable RedisClient masterOf(int slot) {
    MasterSlaveEntry entry = masterOfSlot.apply(slot);
    return entry == null ? null : entry.getClient();
  }

  private CompletableFuture<RedisPubSubConnection> connectionTo(@Nullable RedisClient master) {
    if (master == null) {
      return new CompletableFuture<>();
    }
    connections
        .entrySet()
        .removeIf(old -> old.getKey().isShutdown() || old.getValue().isCompletedExceptionally());
    return connections.computeIfAbsent(master, c -> c.connectPubSubAsync().toCompletableFuture());
  }

  private final class ShardTopic implements Topic {
    private final ChannelName channel;
    private final int slot;
    private final @Nullable RedisClient master;
    private Runnable unsubscribe = () -> {};
    private boolean stopped;

    ShardTopic(ChannelName channel, int slot) {
      this.channel = channel;
      this.slot = slot;
      master = masterOf(slot);
    }

    @Override
    public CompletionStage<?> listen(Consumer<String> onMessage, Runnable onResubscribed) {
      CompletableFuture<Boolean> confirmed = new CompletableFuture<>();
      RedisPubSubListener<String> listener =
          new RedisPubSubListener<String>() {
            @Override
            public void onMessage(CharSequence name, String message) {
              onMessage.accept(message);
            }

            @Override
            public void onStatus(PubSubType type, CharSequence name) {
              if (type == PubSubType.SSUBSCRIBE && !confirmed.complete(true)) {
                onResubscribed.run();
              }
            }
          };
      return connectionTo(master)
          .thenAccept(connection -> subscribe(connection, listener))
          .thenCompose(sent -> confirmed);
    }

    @Override
    public void stop() {
      stopped = true;
      unsubscribe.run();
      unsubscribe = () -> {};
    }

    @Override
    public boolean hasMoved() {
      return !Objects.equals(master, masterOf(slot));
    }

    private void subscribe(RedisPubSubConnection connection, RedisPubSubListener<String> listener) {
      if (!stopped) {
        connection.addListener(channel, listener);
        connection.ssubscribe(StringCodec.INSTANCE, channel);
        unsubscribe =
            () -> {
              connection.removeListener(channel, listener);
              connection.unsubscribe(PubSubType.SUNSUBSCRIBE, channel);
              connection.removeDisconnectListener(channel);
            };
      }
    }
  }
}
