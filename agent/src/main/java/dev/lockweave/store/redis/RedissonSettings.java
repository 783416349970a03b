package dev.lockweave.store.redis;

import dev.lockweave.host.Log;
import dev.lockweave.store.StoreSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.BaseConfig;
import org.redisson.config.BaseMasterSlaveServersConfig;
import org.redisson.config.ClusterServersConfig;
import org.redisson.config.Config;
import org.redisson.config.HostNatMapper;
import org.redisson.config.HostPortNatMapper;
import org.redisson.config.NatMapper;
import org.redisson.config.ReadMode;
import org.redisson.config.SentinelServersConfig;
import org.redisson.config.ShardedSubscriptionMode;
import org.redisson.config.SslVerificationMode;
import org.redisson.misc.RedisURI;

/**
 * A URL or a Redisson file as Redisson's configuration. Only what says where the servers are and
 * how to log in is taken over. Redisson's own parser refuses 3.x files, loads the classes that a
 * file names, and quotes passwords in its errors.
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

  final Config config;

  /** The master, where the settings name it. Null where it has to be discovered. */
  final @Nullable RedisURI fixedMaster;

  private final RedissonFields fields;
  private final StoreSettings store;

  RedissonSettings(StoreSettings store) {
    Loop.silenceNetty();
    this.store = store;
    config = new Config().setCodec(StringCodec.INSTANCE);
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
    fixedMaster = servers(sections.get(0));
    login();
    tls();
  }

  void logWhatDoesNotApply() {
    if (!fields.unread().isEmpty()) {
      Log.info("These Redisson settings do not apply: " + String.join(", ", fields.unread()));
    }
  }

  /** How long a new connection may take. Loading classes on a busy machine is not an outage. */
  static int connectMillis(Duration timeout) {
    return (int) Math.min(Integer.MAX_VALUE, Math.max(2000, timeout.toMillis()));
  }

  private @Nullable RedisURI servers(String section) {
    switch (section) {
      case "sentinelServersConfig":
        sentinels(config.useSentinelServers().addSentinelAddress(addresses("sentinelAddresses")));
        return null;
      case "clusterServersConfig":
        cluster(config.useClusterServers().addNodeAddress(addresses("nodeAddresses")));
        return null;
      case "replicatedServersConfig":
        mastersOnly(config.useReplicatedServers().addNodeAddress(addresses("nodeAddresses")));
        config.useReplicatedServers().setScanInterval(SCAN_MILLIS).setDatabase(database());
        return null;
      default:
        String master = addresses(section.startsWith("single") ? "address" : "masterAddress")[0];
        common(config.useSingleServer().setAddress(master).setDatabase(database()));
        return new RedisURI(master);
    }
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
    common(servers);
  }

  private void common(BaseConfig<?> servers) {
    servers.setConnectTimeout(connectMillis(store.timeout));
    servers.setTimeout(connectMillis(store.timeout));
    servers.setRetryAttempts(0);
    servers.setPingConnectionInterval(0);
    fields.text("clientName").ifPresent(servers::setClientName);
  }

  private void login() {
    Map<String, @Nullable String> explicit = new HashMap<>();
    explicit.put("username", store.username);
    explicit.put("password", store.password);
    fields.putAll(explicit);
    fields.text("username").ifPresent(config::setUsername);
    fields.secret("password").ifPresent(config::setPassword);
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
