package dev.lockweave.store.redis;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.redisson.client.NettyHook;
import org.redisson.client.RedisClient;
import org.redisson.client.RedisConnection;
import org.redisson.client.RedisConnectionException;
import org.redisson.client.RedisPubSubConnection;
import org.redisson.client.handler.CommandsQueue;
import org.redisson.client.protocol.QueueCommandHolder;

/**
 * Watches the connections that Redisson opens. Left alone, Redisson reconnects unseen, and lets the
 * commands of a closed connection wait for their time-out.
 */
final class ConnectionTracker implements NettyHook {
  /** TCP waits ever longer between its own attempts, which could outlast a grace period. */
  private static final int TCP_CONNECT_MILLIS = 2000;

  private final Set<Channel> channels = ConcurrentHashMap.newKeySet();
  private volatile Consumer<RedisClient> onLost = server -> {};

  /** Sets who is told, before its commands fail, that a server's command connection has closed. */
  void onConnectionLost(Consumer<RedisClient> listener) {
    onLost = listener;
  }

  void disconnect(Predicate<RedisClient> servers) {
    for (Channel channel : channels) {
      RedisConnection connection = RedisConnection.getFrom(channel);
      if (connection != null && servers.test(connection.getRedisClient())) {
        channel.close();
      }
    }
  }

  @Override
  public void afterBoostrapInitialization(Bootstrap bootstrap) {
    bootstrap.option(ChannelOption.CONNECT_TIMEOUT_MILLIS, TCP_CONNECT_MILLIS);
  }

  @Override
  public void afterChannelInitialization(Channel channel) {
    // Redisson flushes each command. This makes one system call of all that a batch writes.
    channel.pipeline().addFirst(new FlushConsolidationHandler(1024, true));
    channels.add(channel);
    channel.closeFuture().addListener(done -> closed(channel));
  }

  private void closed(Channel channel) {
    channels.remove(channel);
    RedisConnection connection = RedisConnection.getFrom(channel);
    if (connection == null || connection instanceof RedisPubSubConnection) {
      return;
    }
    // The pool opens another when it is needed, so that a master has one at a time.
    connection.closeAsync();
    onLost.accept(connection.getRedisClient());
    Collection<QueueCommandHolder> unanswered = channel.attr(CommandsQueue.COMMANDS_QUEUE).get();
    if (unanswered != null) {
      RedisConnectionException cause = new RedisConnectionException("the connection was closed");
      new ArrayList<>(unanswered).forEach(holder -> holder.getCommand().tryFailure(cause));
    }
  }
}
