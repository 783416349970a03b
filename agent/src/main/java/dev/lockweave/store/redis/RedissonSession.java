package dev.lockweave.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.NodeType;
import org.redisson.api.RKeys;
import org.redisson.api.RScript;
import org.redisson.api.options.KeysOptions;
import org.redisson.api.options.KeysScanOptions;
import org.redisson.api.options.ObjectParams;
import org.redisson.api.options.OptionalOptions;
import org.redisson.client.RedisClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.client.protocol.Encoder;
import org.redisson.client.protocol.RedisCommand;
import org.redisson.command.CommandAsyncExecutor;
import org.redisson.config.Config;
import org.redisson.connection.ConnectionManager;
import org.redisson.connection.MasterSlaveEntry;
import org.redisson.misc.RedisURI;

/** One Redisson client, and all that the store asks of it. Its futures complete on the loop. */
final class RedissonSession {
  final ConnectionTracker connections = new ConnectionTracker();
  final boolean cluster;
  final boolean sentinel;

  private final Redisson client;
  private final ConnectionManager manager;
  private final RScript scripts;
  private final CommandAsyncExecutor commands;
  private final RKeys keyspace;
  private final ShardTopics shardTopics = new ShardTopics(this::masterOf);

  /** Connects to nothing yet. */
  RedissonSession(RedissonSettings settings, EventLoop loop) {
    Config config = settings.config;
    cluster = config.isClusterConfig();
    sentinel = config.isSentinelConfig();
    config.setEventLoopGroup(loop).setExecutor(loop).setNettyHook(connections);
    // Lazy only so that the timer is replaced before its thread starts. A lazy client would
    // connect on the loop, and wait there for itself.
    client = (Redisson) Redisson.create(config.setLazyInitialization(true));
    EventLoopTimer.install(client.getServiceManager(), loop);
    client.getServiceManager().getCfg().setLazyInitialization(false);
    manager = client.getCommandExecutor().getConnectionManager();
    OptionalOptions options =
        OptionalOptions.defaults()
            .codec(new UnpooledStringCodec())
            .timeout(settings.commandTimeout);
    scripts = client.getScript(options);
    commands = client.getCommandExecutor().copy((ObjectParams) options);
    keyspace = client.getKeys(KeysOptions.defaults().timeout(settings.commandTimeout));
  }

  /** Blocks until the masters are known, and throws if they cannot be found. */
  void connect() {
    manager.connect();
  }

  void abortConnect() {
    connections.disconnect(server -> true);
  }

  /** Blocks. */
  void close() {
    // Redisson waits for the commands in flight, and would not on an interrupted thread.
    boolean interrupted = Thread.interrupted();
    client.getServiceManager().close();
    abortConnect();
    client.shutdown(0, 1, TimeUnit.SECONDS);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  KeyNames keyNames() {
    return new KeyNames(cluster, hasShardChannels());
  }

  private boolean hasShardChannels() {
    return manager.getSubscribeService().isShardingSupported();
  }

  Collection<MasterSlaveEntry> masters() {
    return manager.getEntrySet();
  }

  /** Null while no master serves the slot. */
  @Nullable MasterSlaveEntry masterOf(int slot) {
    return manager.getEntry(slot);
  }

  /** Resolves the address and applies any NAT mapper. It gives null for an unknown node. */
  CompletableFuture<@Nullable MasterSlaveEntry> masterAt(RedisURI address) {
    return manager.getServiceManager().resolveIP(address).thenApply(manager::getEntry);
  }

  /** Runs a script on the master of the slot, or on the one that Redis redirects it to. */
  CompletableFuture<List<Object>> eval(
      LuaScript script, boolean byDigest, int slot, List<String> keys, List<String> arguments) {
    // Redisson finds the wrong slot for some keys with braces, so it routes by a plain one.
    String route = cluster ? KeyNames.keyInSlot(slot) : "";
    List<Object> keyBytes = new ArrayList<>(keys.size());
    keys.forEach(key -> keyBytes.add(key.getBytes(UTF_8)));
    RScript.Mode mode = RScript.Mode.READ_WRITE;
    RScript.ReturnType list = RScript.ReturnType.LIST;
    Object[] values = arguments.toArray();
    CompletionStage<List<Object>> reply =
        byDigest
            ? scripts.evalShaAsync(route, mode, script.digest, list, keyBytes, values)
            : scripts.evalAsync(route, mode, script.text, list, keyBytes, values);
    return reply.toCompletableFuture();
  }

  /**
   * As {@link #eval}, sending the text only if the server lacks it. Redisson's own cache would use
   * SCRIPT LOAD, which proxies and the documented access rights do not allow.
   */
  CompletableFuture<List<Object>> run(
      LuaScript script, int slot, List<String> keys, List<String> arguments, Runnable onResend) {
    CompletableFuture<List<Object>> byDigest = eval(script, true, slot, keys, arguments);
    return byDigest
        .handle(
            (reply, failure) -> {
              if (failure == null || !RedisErrors.isMissingScript(failure)) {
                return byDigest;
              }
              onResend.run();
              return eval(script, false, slot, keys, arguments);
            })
        .thenCompose(reply -> reply);
  }

  CompletableFuture<List<Object>> run(
      LuaScript script, int slot, List<String> keys, List<String> arguments) {
    return run(script, slot, keys, arguments, () -> {});
  }

  /** Sends a command without keys to one master, behind the scripts that it was just sent. */
  CompletableFuture<Object> command(MasterSlaveEntry master, String name, Object... arguments) {
    return commands
        .writeAsync(master, StringCodec.INSTANCE, new RedisCommand<>(name), arguments)
        .toCompletableFuture();
  }

  Topic topic(String channel) {
    return Topic.of(client.getTopic(channel));
  }

  /** The kind of topic that Redisson's own locks would use here. */
  Topic lockTopic(String channel, int slot) {
    return hasShardChannels() ? shardTopics.topic(channel, slot) : topic(channel);
  }

  /** Blocks while it is iterated. */
  Iterable<String> scan(String pattern) {
    return keyspace.getKeys(KeysScanOptions.defaults().pattern(pattern).chunkSize(2000));
  }

  /** A client for a server that Redisson does not connect to. The caller shuts it down. */
  RedisClient clientOf(RedisClient master, String hostAndPort) {
    int colon = hostAndPort.lastIndexOf(':');
    String scheme = master.getConfig().getAddress().getScheme();
    return manager.createClient(
        NodeType.MASTER,
        manager
            .getServiceManager()
            .toURI(scheme, hostAndPort.substring(0, colon), hostAndPort.substring(colon + 1)),
        null);
  }

  /** Redisson's own codec takes a direct buffer from the pool for every argument. */
  private static final class UnpooledStringCodec extends StringCodec {
    private final Encoder encoder = text -> Unpooled.wrappedBuffer(text.toString().getBytes(UTF_8));

    @Override
    public Encoder getValueEncoder() {
      return encoder;
    }
  }
}
