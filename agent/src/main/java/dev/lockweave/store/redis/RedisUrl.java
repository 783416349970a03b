package dev.lockweave.store.redis;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code redis[s]://[[user:]password@]host[:port][/database]}, or the same with {@code valkey}. */
public final class RedisUrl {
  private static final Pattern URL =
      Pattern.compile(
          "(?i)(redis|valkey)(s?)://(?:(?:([^:]*):)?(.*)@)?(\\[[\\w:.%]+]|[\\w.-]+)"
              + "(?::(\\d{1,5}))?(?:/(\\d{1,9})?)?");

  private static final Pattern SCHEME = Pattern.compile("(?is)(redis|valkey)s?://.*");

  /** In lower case, so that two URLs of one server can be compared. */
  public final String hostAndPort;

  /** Scheme, host and port, which is all that Redisson is given as an address. */
  final String address;

  /** What else the URL says, by the names of Redisson's settings. */
  final Map<String, Object> settings = new LinkedHashMap<>();

  /** Throws {@link IllegalArgumentException}, whose message never quotes the URL. */
  public RedisUrl(String url) {
    if (!hasRedisScheme(url)) {
      throw new IllegalArgumentException("an address must start with redis:// or rediss://");
    }
    Matcher parts = URL.matcher(url.trim());
    int port = parts.matches() ? Integer.parseInt(Objects.toString(parts.group(6), "6379")) : 0;
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException(
          "an address is not of the form redis://host:port, with a port from 1 to 65535");
    }
    hostAndPort = parts.group(5).toLowerCase(Locale.ROOT) + ':' + port;
    String scheme = parts.group(2).isEmpty() ? "redis://" : "rediss://";
    address = scheme + hostAndPort;
    put("username", parts.group(3));
    put("password", parts.group(4));
    put("database", parts.group(7));
  }

  public static boolean hasRedisScheme(String url) {
    return SCHEME.matcher(url.trim()).matches();
  }

  private void put(String name, @Nullable String encoded) {
    if (encoded == null || encoded.isEmpty()) {
      return;
    }
    // In a URL a plus is a plain plus, and so is a percent sign that starts no escape.
    String strict = encoded.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
    try {
      settings.put(name, URLDecoder.decode(strict, "UTF-8"));
    } catch (UnsupportedEncodingException e) {
      throw new IllegalStateException(e);
    }
  }
}
