package dev.lockweave.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/** A private Redis on a free loopback port. It saves nothing unless its config says to. */
public final class RedisServer implements AutoCloseable {
  /** Where the agent records a server's grace period. */
  public static final String RECOVERY_RECORD = "lockweave_recovery";

  private static final String READY = "Ready to accept connections";
  private static final int PORT_ATTEMPTS = 5;
  // Each of a group's three Sentinels may close the connections once.
  private static final int QUERY_ATTEMPTS = 4;

  private final int port = Ports.free();
  private final Path config = Leftovers.folder().resolve("redis.conf");
  private final Function<Path, RedisProcess> launcher;
  private RedisProcess process;
  private Jedis jedis;

  private RedisServer(Function<Path, RedisProcess> launcher, String... lines) {
    this.launcher = launcher;
    String text = "port %d\nbind 127.0.0.1\n%s\n".formatted(port, String.join("\n", lines));
    Unchecked.get(() -> Files.writeString(config, text));
    process = launcher.apply(config);
  }

  /** Starts a server with extra lines of redis.conf, such as {@code "cluster-enabled yes"}. */
  public static RedisServer start(String... config) {
    return start(file -> RedisProcess.start(file, "", READY), withoutSnapshots(config))
        .skipGracePeriod();
  }

  /** Starts a particular build of Redis or Valkey. */
  public static RedisServer start(Path program, String... config) {
    return start(file -> RedisProcess.start(program, file, "", READY), withoutSnapshots(config))
        .skipGracePeriod();
  }

  /** Starts a Sentinel with lines of sentinel.conf. */
  public static RedisServer sentinel(String... config) {
    return start(file -> RedisProcess.start(file, "--sentinel", "Sentinel ID is"), config);
  }

  private static RedisServer start(Function<Path, RedisProcess> launcher, String... config) {
    for (int attempt = 1; ; attempt++) {
      try {
        return new RedisServer(launcher, config);
      } catch (AssertionError e) {
        // Another process can take the port between our check and the server's bind.
        if (attempt == PORT_ATTEMPTS || !e.getMessage().contains("Address already in use")) {
          throw e;
        }
      }
    }
  }

  private static String withoutSnapshots(String... config) {
    return "save \"\"\n" + String.join("\n", config);
  }

  /**
   * The agent grants nothing for a few seconds on a server that has just started, in case it has
   * lost locks. This records, as an agent would, that this run of the server has lost none.
   */
  public RedisServer skipGracePeriod() {
    skipGracePeriod(RECOVERY_RECORD);
    return this;
  }

  void skipGracePeriod(String record) {
    try (Jedis jedis = connect()) {
      String runId = jedis.info("server").replaceFirst("(?s).*run_id:(\\w+).*", "$1");
      jedis.hset(record, Map.of("epoch", runId + "/", "ends", "0"));
      jedis.pexpire(record, Duration.ofDays(1).toMillis());
    } catch (JedisDataException refused) {
      // It is a replica or a cluster node, or wants a password.
    }
  }

  public int port() {
    return port;
  }

  public String url() {
    return "redis://127.0.0.1:" + port;
  }

  /** A connection that the server owns, for one thread at a time. Closing it does no harm. */
  public synchronized Jedis jedis() {
    if (jedis == null || !jedis.isConnected() || jedis.isBroken()) {
      disconnect();
      jedis = connect();
    }
    return jedis;
  }

  /**
   * Runs commands that may be repeated, on a connection of their own. Use it during a failover:
   * Sentinel closes every client's connection when it changes a server's role.
   */
  public <T> T query(Function<Jedis, T> commands) {
    for (int attempt = 1; ; attempt++) {
      try (Jedis connection = connect()) {
        return commands.apply(connection);
      } catch (JedisConnectionException closed) {
        if (attempt == QUERY_ATTEMPTS) {
          throw closed;
        }
      }
    }
  }

  /** A new connection, which the caller closes. */
  public Jedis connect() {
    return new Jedis(
        new HostAndPort("127.0.0.1", port),
        DefaultJedisClientConfig.builder()
            .resp2()
            .timeoutMillis((int) Child.PATIENCE.toMillis())
            .build());
  }

  /** The server keeps its connections and answers nothing, until {@link #thaw()}. */
  public synchronized void freeze() {
    process.signal().accept("STOP");
  }

  public synchronized void thaw() {
    process.signal().accept("CONT");
  }

  /** Crashes the server. */
  public synchronized void kill() {
    disconnect();
    process.kill().run();
  }

  /** Crashes the server if it is running, and starts it again on the same port. */
  public synchronized void restart() {
    kill();
    process = launcher.apply(config);
  }

  @Override
  public void close() {
    kill();
  }

  private void disconnect() {
    if (jedis != null) {
      jedis.close();
      jedis = null;
    }
  }
}
