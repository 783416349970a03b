package dev.lockweave.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.host.Log;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreSettings;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.internal.logging.InternalLoggerFactory;
import io.netty.util.internal.logging.Slf4JLoggerFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.BaseConfig;
import org.redisson.config.BaseMasterSlaveServersConfig;
import org.redisson.config.ClusterServersConfig;
import org.redisson.config.Config;
import org.redisson.config.Credentials;
import org.redisson.config.DelayStrategy;
import org.redisson.config.HostNatMapper;
import org.redisson.config.HostPortNatMapper;
import org.redisson.config.NatMapper;
import org.redisson.config.ReadMode;
import org.redisson.config.SentinelServersConfig;
import org.redisson.config.ShardedSubscriptionMode;
import org.redisson.config.SingleServerConfig;
import org.redisson.config.SslVerificationMode;
import org.redisson.misc.RedisURI;

/**
 * A URL or a Redisson file as Redisson's configuration. Only the settings for finding the servers
 * and logging in are used. Redisson's own parser refuses 3.x files, loads the classes that a file
 * names, and quotes passwords in its errors.
 */
final class RedissonSettings {
  private static final List<String> SECTIONS =
      Arrays.asList(
          "singleServerConfig",
          "masterSlaveServersConfig",
          "sentinelServersConfig",
          "clusterServersConfig",
          "replicatedServersConfig");
  private static final int SCAN_MILLIS = 1000;

  /** Redisson's time-outs are only a backstop behind the store's own. */
  private static final int TIMEOUT_MARGIN_MILLIS = 300;

  /**
   * For Redisson's own commands. It finds no new master while a frozen node keeps it waiting, and
   * it waits this long for a subscription that Redis has refused or redirected.
   */
  private static final int HOUSEKEEPING_MILLIS = 2000;

  private static final DelayStrategy RETRY_DELAY = attempt -> Duration.ofMillis(400);

  final Config config;
  final Duration commandTimeout;

  private final RedissonFields fields;
  private final StoreSettings store;

  RedissonSettings(StoreSettings store) {
    silenceNetty();
    this.store = store;
    commandTimeout = Duration.ofMillis(connectMillis(store.timeout) + TIMEOUT_MARGIN_MILLIS);
    config = new Config().setCodec(StringCodec.INSTANCE).setUseScriptCache(false);
    config.setUseThreadClassLoader(false).setReferenceEnabled(false);
    fields = new RedissonFields(store.folder);
    fields.putAll(store.redisson);
    if (!store.urls.isEmpty()) {
      Map<String, String> server = Collections.singletonMap("address", store.urls.get(0));
      fields.putAll(Collections.singletonMap(SECTIONS.get(0), server));
    }
    List<String> sections = SECTIONS.stream().filter(fields::has).collect(Collectors.toList());
    if (sections.size() != 1) {
      throw new IllegalArgumentException("exactly one of " + SECTIONS + " is needed");
    }
    fields.map(sections.get(0)).ifPresent(fields::putAll);
    servers(sections.get(0));
    login();
    tls();
  }

  void logWhatDoesNotApply() {
    if (!fields.unread().isEmpty()) {
      Log.info("These Redisson settings do not apply: " + String.join(", ", fields.unread()));
    }
  }

  /** How messages name the store before any master is known. */
  static String serverName(StoreSettings store) {
    return store.urls.isEmpty()
        ? "Redis"
        : "Redis at " + new RedisUrl(store.urls.get(0)).hostAndPort;
  }

  static String serverName(RedisURI address) {
    return "Redis at " + address.getHost() + ':' + address.getPort();
  }

  /** Must precede any use of Netty, which would otherwise start java.util.logging. */
  @SuppressWarnings("deprecation")
  private static void silenceNetty() {
    InternalLoggerFactory.setDefaultFactory(Slf4JLoggerFactory.INSTANCE);
    // It samples stack traces on the hot path, for a log that nobody would see.
    ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
  }

  /** How long a new connection may take. Loading classes on a busy machine is not an outage. */
  static int connectMillis(Duration timeout) {
    return (int) Math.min(Integer.MAX_VALUE / 4, Math.max(2000, timeout.toMillis()));
  }

  private void servers(String section) {
    switch (section) {
      case "sentinelServersConfig":
        sentinels(config.useSentinelServers().addSentinelAddress(addresses("sentinelAddresses")));
        break;
      case "clusterServersConfig":
        cluster(config.useClusterServers().addNodeAddress(addresses("nodeAddresses")));
        break;
      case "replicatedServersConfig":
        mastersOnly(config.useReplicatedServers().addNodeAddress(addresses("nodeAddresses")));
        config.useReplicatedServers().setScanInterval(SCAN_MILLIS).setDatabase(database());
        break;
      default:
        String master = addresses(section.startsWith("single") ? "address" : "masterAddress")[0];
        single(config.useSingleServer().setAddress(master).setDatabase(database()));
    }
  }

  private void single(SingleServerConfig server) {
    server.setConnectionMinimumIdleSize(0).setConnectionPoolSize(1);
    server.setSubscriptionConnectionMinimumIdleSize(0).setSubscriptionConnectionPoolSize(1);
    server.setSubscriptionsPerConnection(Integer.MAX_VALUE);
    server.setDnsMonitoringInterval(SCAN_MILLIS);
    common(server);
  }

  private void sentinels(SentinelServersConfig servers) {
    mastersOnly(servers.setScanInterval(SCAN_MILLIS).setDatabase(database()));
    servers.setMasterName(fields.text("masterName").orElseThrow(() -> missing("masterName")));
    fields.text("sentinelUsername").ifPresent(servers::setSentinelUsername);
    fields.secret("sentinelPassword").ifPresent(servers::setSentinelPassword);
    fields.flag("checkSentinelsList").ifPresent(servers::setCheckSentinelsList);
    fields.flag("sentinelsDiscovery").ifPresent(servers::setSentinelsDiscovery);
    natMapper().ifPresent(servers::setNatMapper);
  }

  private void cluster(ClusterServersConfig servers) {
    // One shard that is down at start must not take the keys of the others with it.
    mastersOnly(servers.setScanInterval(SCAN_MILLIS).setCheckSlotsCoverage(false));
    servers.setDatabase(database());
    fields
        .word("shardedSubscriptionMode", ShardedSubscriptionMode.class)
        .ifPresent(servers::setShardedSubscriptionMode);
    natMapper().ifPresent(servers::setNatMapper);
  }

  private void mastersOnly(BaseMasterSlaveServersConfig<?> servers) {
    servers.setReadMode(ReadMode.MASTER);
    servers.setMasterConnectionMinimumIdleSize(0);
    servers.setSlaveConnectionMinimumIdleSize(0);
    servers.setSubscriptionConnectionMinimumIdleSize(0);
    servers.setMasterConnectionPoolSize(1);
    servers.setSubscriptionsPerConnection(Integer.MAX_VALUE);
    servers.setSubscriptionConnectionPoolSize(1);
    common(servers);
  }

  /**
   * A master gets one connection for commands, which Redisson then pipelines, so that a WAIT covers
   * the scripts before it. The store times out and repeats its requests itself.
   */
  private void common(BaseConfig<?> servers) {
    servers.setConnectTimeout(connectMillis(store.timeout));
    servers.setTimeout(HOUSEKEEPING_MILLIS);
    // This finds a dead subscription connection. A PING has half of the interval to be answered.
    servers.setPingConnectionInterval(2 * (int) commandTimeout.toMillis());
    servers.setRetryAttempts(0);
    servers.setRetryDelay(RETRY_DELAY);
    servers.setReconnectionDelay(RETRY_DELAY);
    fields.text("clientName").ifPresent(servers::setClientName);
  }

  private void login() {
    Map<String, @Nullable String> explicit = new HashMap<>();
    explicit.put("username", store.username);
    explicit.put("password", store.password);
    fields.putAll(explicit);
    fields.text("username").ifPresent(config::setUsername);
    fields.secret("password").ifPresent(config::setPassword);
    Path file = store.passwordFile;
    if (file != null && config.isSentinelConfig()) {
      // Redisson would send that password to the Sentinels too, in place of their own.
      throw new IllegalArgumentException("store.password-file does not work with Sentinel");
    }
    if (file != null) {
      config.setCredentialsResolver(server -> readPassword(file));
    }
  }

  private static CompletionStage<Credentials> readPassword(Path file) {
    CompletableFuture<Credentials> credentials = new CompletableFuture<>();
    try {
      String password = new String(Files.readAllBytes(file), UTF_8).replaceFirst("\\R\\z", "");
      Log.conceal(password);
      credentials.complete(new Credentials(null, password));
    } catch (IOException e) {
      credentials.completeExceptionally(new StoreException("cannot read the password file: " + e));
    }
    return credentials;
  }

  private void tls() {
    fields.file("sslTruststore").ifPresent(config::setSslTruststore);
    fields.secret("sslTruststorePassword").ifPresent(config::setSslTruststorePassword);
    fields.file("sslKeystore").ifPresent(config::setSslKeystore);
    fields.secret("sslKeystorePassword").ifPresent(config::setSslKeystorePassword);
    fields.text("sslKeystoreType").ifPresent(config::setSslKeystoreType);
    fields.list("sslProtocols").ifPresent(config::setSslProtocols);
    fields.list("sslCiphers").ifPresent(config::setSslCiphers);
    if (!fields.flag("sslEnableEndpointIdentification").orElse(true)) {
      config.setSslVerificationMode(SslVerificationMode.CA_ONLY);
    }
    fields
        .word("sslVerificationMode", SslVerificationMode.class)
        .ifPresent(config::setSslVerificationMode);
  }

  /** Redisson's two mappers, told apart by whether their entries have ports. */
  private Optional<NatMapper> natMapper() {
    Map<String, String> hosts = new HashMap<>();
    for (Object table : fields.map("natMapper").orElse(Collections.emptyMap()).values()) {
      if (table instanceof Map) {
        ((Map<?, ?>) table).forEach((from, to) -> hosts.put(from.toString(), to.toString()));
      }
    }
    if (hosts.keySet().stream().anyMatch(from -> from.matches(".*[^:]:\\d+"))) {
      HostPortNatMapper mapper = new HostPortNatMapper();
      mapper.setHostsPortMap(hosts);
      return Optional.of(mapper);
    }
    HostNatMapper mapper = new HostNatMapper();
    mapper.setHostsMap(hosts);
    return hosts.isEmpty() ? Optional.empty() : Optional.of(mapper);
  }

  private String[] addresses(String name) {
    List<String> addresses = new ArrayList<>();
    for (String text :
        fields.list(name).filter(l -> l.length > 0).orElseThrow(() -> missing(name))) {
      RedisUrl url = new RedisUrl(text);
      fields.putAll(url.settings);
      addresses.add(url.address);
    }
    return addresses.toArray(new String[0]);
  }

  private int database() {
    return fields.number("database").orElse(0);
  }

  private static IllegalArgumentException missing(String name) {
    return new IllegalArgumentException(name + " is missing");
  }
}
