package dev.lockweave.store;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code store} field of a rules file. */
public final class StoreSettings {
  /** Which {@link LockStore} to open. */
  public enum StoreKind {
    LOCAL,
    REDIS,
    REDISSON,
    QUORUM,
    JDBC
  }

  /** {@code replicas: auto}: one replica must have a lock while any is connected. */
  public static final int AUTO_REPLICAS = -1;

  public final StoreKind kind;

  /** One URL, or one per server of a quorum; none for the other kinds. They may hold passwords. */
  public final List<String> urls;

  /** Redisson's own YAML, as maps, lists and strings; empty for the other kinds. */
  public final Map<String, Object> redisson;

  public final @Nullable String username;
  public final @Nullable String password;

  /** Holds a password that may change, and is read for each new connection. */
  public final @Nullable Path passwordFile;

  public final Duration timeout;
  public final int replicas;
  public final @Nullable Path driver;

  /** Where relative paths start: the folder of the rules file. */
  public final Path folder;

  public StoreSettings(
      StoreKind kind,
      List<String> urls,
      Map<String, Object> redisson,
      @Nullable String username,
      @Nullable String password,
      @Nullable Path passwordFile,
      Duration timeout,
      int replicas,
      @Nullable Path driver,
      Path folder) {
    this.kind = kind;
    this.urls = Collections.unmodifiableList(new ArrayList<>(urls));
    this.redisson = Collections.unmodifiableMap(new LinkedHashMap<>(redisson));
    this.username = username;
    this.password = password;
    this.passwordFile = passwordFile;
    this.timeout = timeout;
    this.replicas = replicas;
    this.driver = driver;
    this.folder = folder;
  }
}
