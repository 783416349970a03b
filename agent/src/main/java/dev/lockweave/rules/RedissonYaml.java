package dev.lockweave.rules;

import dev.lockweave.host.Log;
import dev.lockweave.text.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads Redisson's own YAML into maps, lists and strings, which the store then interprets. */
final class RedissonYaml {
  private static final List<String> TOPOLOGIES =
      Arrays.asList(
          "singleServerConfig",
          "sentinelServersConfig",
          "clusterServersConfig",
          "masterSlaveServersConfig",
          "replicatedServersConfig");

  private RedissonYaml() {}

  static Map<String, Object> read(YamlValue value, Path folder, MistakeCollector mistakes) {
    Map<String, Object> config = map(value.isMap() ? value : document(value, folder), mistakes);
    List<String> topologies = new ArrayList<>();
    String hint = "";
    for (String field : config.keySet()) {
      if (TOPOLOGIES.stream().anyMatch(topology -> Keywords.same(topology, field))) {
        topologies.add(field);
      } else if (hint.isEmpty()) {
        hint = Spelling.hint(field, TOPOLOGIES);
      }
    }
    if (topologies.size() != 1) {
      throw value.mistake("needs exactly one of " + String.join(", ", TOPOLOGIES) + "." + hint);
    }
    return config;
  }

  private static YamlValue document(YamlValue value, Path folder) {
    // Variables in a block are filled in once it is parsed, as they are everywhere else.
    String text = isYaml(value.written()) ? value.written() : value.text();
    if (isYaml(text)) {
      return YamlParser.parse(value.field, value.source.block(text, value.line + 1), text);
    }
    String name = text.trim();
    if (name.contains("://")) {
      throw value.invalid("It takes a map, a block of YAML or a file's path. A URL goes in 'url'.");
    }
    String content;
    try {
      content = YamlFile.read(value.as(folder::resolve), name);
    } catch (Mistake unreadable) {
      throw value.invalid(String.valueOf(unreadable.getMessage()));
    }
    return YamlParser.parse(value.field, value.source.other(name, content), content);
  }

  private static boolean isYaml(String text) {
    return text.trim().contains("\n") || text.contains(": ") || text.startsWith("{");
  }

  private static Map<String, Object> map(YamlValue value, MistakeCollector mistakes) {
    Map<String, Object> map = tagged(value);
    for (YamlValue field : YamlFields.of(value, mistakes)) {
      if (!field.isBlank()) {
        mistakes.attempt(() -> map.put(field.field, plain(field, mistakes)));
      }
    }
    return Collections.unmodifiableMap(map);
  }

  private static Map<String, Object> tagged(YamlValue value) {
    Map<String, Object> map = new LinkedHashMap<>();
    String type = value.taggedClass();
    if (type != null) {
      map.put("class", type);
    }
    return map;
  }

  private static Object plain(YamlValue value, MistakeCollector mistakes) {
    if (value.isMap()) {
      return map(value, mistakes);
    }
    if (value.isList()) {
      List<Object> items = new ArrayList<>();
      value.items().forEach(item -> items.add(plain(item, mistakes)));
      return Collections.unmodifiableList(items);
    }
    boolean secret = Keywords.normalize(value.field).endsWith("password");
    if (!secret && value.taggedClass() != null && value.written().isEmpty()) {
      return Collections.unmodifiableMap(tagged(value));
    }
    String text = value.text();
    PasswordMasker.concealIn(text);
    Log.conceal(secret ? text : "");
    return text;
  }
}
