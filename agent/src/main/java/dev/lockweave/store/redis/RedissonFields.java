package dev.lockweave.store.redis;

import dev.lockweave.host.Log;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The fields of a Redisson file, wherever its version puts them, and which were never read. */
final class RedissonFields {
  private final Map<String, Object> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> read = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Path folder;

  RedissonFields(Path folder) {
    this.folder = folder;
  }

  /** Adds fields, over any of the same name. Redisson's examples write null for an unset one. */
  void putAll(Map<?, ?> fields) {
    fields.forEach(
        (name, value) -> {
          if (value != null && !Arrays.asList("", "null", "~").contains(value.toString())) {
            values.put(name.toString().replaceAll("[-_]", ""), value);
          }
        });
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  Optional<String> text(String name) {
    return value(name).map(Object::toString);
  }

  Optional<String> secret(String name) {
    text(name).ifPresent(Log::conceal);
    return text(name);
  }

  Optional<Integer> number(String name) {
    return parsed(name, "a whole number", Integer::valueOf);
  }

  Optional<Boolean> flag(String name) {
    return word(name, Flag.class).map(flag -> flag == Flag.TRUE);
  }

  <E extends Enum<E>> Optional<E> word(String name, Class<E> type) {
    String expected = "one of " + Arrays.toString(type.getEnumConstants());
    return parsed(name, expected, text -> Enum.valueOf(type, text.toUpperCase(Locale.ROOT)));
  }

  Optional<String[]> list(String name) {
    return value(name)
        .map(value -> value instanceof List ? (List<?>) value : Collections.singleton(value))
        .map(items -> items.stream().map(Object::toString).toArray(String[]::new));
  }

  Optional<Map<?, ?>> map(String name) {
    return value(name).filter(Map.class::isInstance).map(value -> (Map<?, ?>) value);
  }

  /** A path or a {@code file:} URL, which starts at the rules file if it is relative. */
  Optional<URL> file(String name) {
    return parsed(name, "the path of a readable file", this::readable);
  }

  List<String> unread() {
    return values.keySet().stream().filter(n -> !read.contains(n)).collect(Collectors.toList());
  }

  private URL readable(String text) {
    Path file =
        text.startsWith("file:/")
            ? Paths.get(URI.create(text.replace(" ", "%20")))
            : folder.resolve(text.replaceFirst("^file:", ""));
    if (!Files.isReadable(file)) {
      throw new IllegalArgumentException();
    }
    try {
      return file.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private Optional<Object> value(String name) {
    read.add(name);
    return Optional.ofNullable(values.get(name));
  }

  private <T> Optional<T> parsed(String name, String expected, Function<String, T> parser) {
    try {
      return text(name).map(parser);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(name + " is '" + values.get(name) + "', not " + expected);
    }
  }

  private enum Flag {
    TRUE,
    FALSE
  }
}
