package dev.lockweave.store.redis;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code redis[s]://[[user:]password@]host[:port][/database]}. */
final class RedisUrl {
  private static final Pattern URL =
      Pattern.compile(
          "(?i)(redis|valkey)(s?)://(?:(?:([^:]*):)?(.*)@)?(\\[[^]]+]|[^:/@?]+)"
              + "(?::(\\d{1,5}))?(?:/(\\d{1,9})?)?");

  /** Scheme, host and port, which is all that Redisson is given as an address. */
  final String address;

  /** What else the URL says, by the names of Redisson's settings. */
  final Map<String, Object> settings = new LinkedHashMap<>();

  RedisUrl(String url) {
    Matcher parts = URL.matcher(url.trim());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "an address is not of the form redis://[[user:]password@]host[:port][/database]");
    }
    String scheme = parts.group(2).isEmpty() ? "redis://" : "rediss://";
    address = scheme + parts.group(5) + ':' + Objects.toString(parts.group(6), "6379");
    put("username", parts.group(3));
    put("password", parts.group(4));
    put("database", parts.group(7));
  }

  private void put(String name, @Nullable String encoded) {
    if (encoded == null || encoded.isEmpty()) {
      return;
    }
    // A plus is itself in a URL, and so is a percent sign that starts no escape.
    String strict = encoded.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
    try {
      settings.put(name, URLDecoder.decode(strict, "UTF-8"));
    } catch (UnsupportedEncodingException e) {
      throw new IllegalStateException(e);
    }
  }
}
