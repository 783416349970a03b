package dev.lockweave.rules;

import dev.lockweave.host.Log;
import dev.lockweave.store.StoreSettings;
import dev.lockweave.store.StoreSettings.StoreKind;
import dev.lockweave.store.jdbc.SqlDialect;
import dev.lockweave.store.redis.RedisStore;
import dev.lockweave.store.redis.RedisUrl;
import dev.lockweave.text.Spelling;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code store}. Its mistakes never quote an address, which may hold a password. */
final class StoreReader {
  static final List<String> NAMES =
      Collections.unmodifiableList(
          Arrays.asList(
              "url",
              "redisson",
              "quorum",
              "username",
              "password",
              "password-file",
              "timeout",
              "replicas",
              "driver"));

  private final Path folder;
  private final MistakeCollector mistakes;
  private final List<String> urls = new ArrayList<>();
  private StoreKind kind = StoreKind.LOCAL;
  private Map<String, Object> redisson = Collections.emptyMap();
  private @Nullable String username;
  private @Nullable String password;
  private @Nullable Path passwordFile;
  private Duration timeout = Duration.ofSeconds(2);
  private int replicas = StoreSettings.AUTO_REPLICAS;
  private @Nullable Path driver;

  private StoreReader(Path folder, MistakeCollector mistakes) {
    this.folder = folder;
    this.mistakes = mistakes;
  }

  static StoreSettings read(@Nullable YamlValue store, Path folder, MistakeCollector mistakes) {
    StoreReader reader = new StoreReader(folder, mistakes);
    if (store != null) {
      mistakes.attempt(store.isMap() ? () -> reader.map(store) : () -> reader.url(store));
    }
    return reader.settings();
  }

  private StoreSettings settings() {
    return new StoreSettings(
        kind, urls, redisson, username, password, passwordFile, timeout, replicas, driver, folder);
  }

  private void map(YamlValue store) {
    int before = mistakes.count();
    Map<String, YamlValue> fields = YamlFields.withNames(NAMES, store, mistakes);
    fields.forEach((name, value) -> mistakes.attempt(() -> field(name, value)));
    if (mistakes.count() > before) {
      return;
    }
    List<String> places = new ArrayList<>(Arrays.asList("url", "redisson", "quorum"));
    places.retainAll(fields.keySet());
    if (places.size() != 1) {
      throw store.mistake("takes exactly one of 'url', 'redisson' and 'quorum'.");
    }
    if (driver != null && kind != StoreKind.JDBC) {
      throw fields.getOrDefault("driver", store).mistake("is for a jdbc: URL only.");
    }
    if (replicas > 0 && (kind == StoreKind.JDBC || kind == StoreKind.LOCAL)) {
      throw fields.getOrDefault("replicas", store).mistake("is for Redis only.");
    }
    if (passwordFile != null && (kind == StoreKind.JDBC || kind == StoreKind.LOCAL)) {
      throw fields.getOrDefault("password-file", store).mistake("is for Redis only.");
    }
    if (passwordFile != null && password != null) {
      throw fields
          .getOrDefault("password-file", store)
          .mistake("cannot be used together with 'password'.");
    }
    if (kind == StoreKind.REDISSON) {
      try {
        RedisStore.check(settings());
      } catch (IllegalArgumentException e) {
        throw fields
            .getOrDefault("redisson", store)
            .mistake("cannot be used: " + e.getMessage() + ".");
      }
    }
  }

  private void field(String name, YamlValue value) {
    switch (name) {
      case "url":
        url(value);
        break;
      case "redisson":
        kind = StoreKind.REDISSON;
        redisson = RedissonYaml.read(value, folder, mistakes);
        break;
      case "quorum":
        quorum(value);
        break;
      case "username":
        username = credential(value);
        break;
      case "password":
        password = credential(value);
        Log.conceal(password == null ? "" : password);
        break;
      case "timeout":
        timeout = value.as(AmountParser::positiveDuration);
        break;
      case "replicas":
        replicas = value.is("auto") ? replicas : value.as(text -> AmountParser.count(text, 0, 100));
        break;
      case "password-file":
        passwordFile = existingFile(value);
        break;
      default:
        driver = existingFile(value);
    }
  }

  private Path existingFile(YamlValue value) {
    Path file = value.as(folder::resolve);
    if (!Files.isRegularFile(file)) {
      throw value.invalid("There is no file " + file + ".");
    }
    return file;
  }

  private static @Nullable String credential(YamlValue value) {
    return value.isBlank() || value.text().isEmpty() ? null : value.text();
  }

  private void url(YamlValue value) {
    String url = address(value);
    if (url.regionMatches(true, 0, "jdbc:", 0, 5)) {
      kind = StoreKind.JDBC;
      addDatabase("jdbc:" + url.substring(5), value);
    } else if (RedisUrl.hasRedisScheme(url)) {
      kind = StoreKind.REDIS;
      addRedis(value);
    } else if (!value.is("local")) {
      String start = url.replaceAll("(?s)[^a-zA-Z].*", "");
      throw value.invalid(
          "Write a URL such as redis://127.0.0.1:6379, rediss://host:6379 or jdbc:..., or local."
              + Spelling.hint(start, Arrays.asList("redis://", "rediss://", "jdbc:", "local")));
    }
  }

  private void addDatabase(String url, YamlValue value) {
    try {
      SqlDialect.of(url);
    } catch (IllegalArgumentException unknown) {
      throw value.invalid(String.valueOf(unknown.getMessage()));
    }
    urls.add(url);
  }

  private void quorum(YamlValue list) {
    kind = StoreKind.QUORUM;
    Set<String> servers = new HashSet<>();
    for (YamlValue item : list.items()) {
      mistakes.attempt(
          () -> {
            if (!servers.add(addRedis(item))) {
              throw item.mistake("names one server twice. Its servers must be independent.");
            }
          });
    }
    if (list.items().size() < 3) {
      throw list.mistake("needs a list of at least three Redis URLs.");
    }
  }

  /** Returns the server's host and port. */
  private String addRedis(YamlValue value) {
    String url = address(value);
    RedisUrl parsed;
    try {
      parsed = new RedisUrl(url);
    } catch (IllegalArgumentException malformed) {
      throw value.invalid(
          "A Redis URL is redis://host:port or rediss://host:port, with user:password@ before the"
              + " host and /database after the port if need be. Several servers go under"
              + " 'redisson' or 'quorum'.");
    }
    int colon = url.indexOf(':');
    urls.add(url.substring(0, colon).toLowerCase(Locale.ROOT) + url.substring(colon));
    return parsed.hostAndPort;
  }

  private static String address(YamlValue value) {
    String url = value.text().trim();
    PasswordMasker.concealIn(url);
    return url;
  }
}
