package dev.lockweave.rules;

import dev.lockweave.text.Spelling;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** The fields of a map, with merge keys applied. */
final class YamlFields {
  private YamlFields() {}

  /** All fields of a map. Its own override merged ones, and earlier merges override later ones. */
  static Collection<YamlValue> of(YamlValue map, MistakeCollector mistakes) {
    if (!map.isMap()) {
      throw map.mistake("must be a map of 'name: value' lines, with a space after each colon.");
    }
    Map<String, YamlValue> fields = new LinkedHashMap<>();
    Map<String, YamlValue> merged = new LinkedHashMap<>();
    for (NodeTuple entry : ((MappingNode) map.node).getValue()) {
      Node key = entry.getKeyNode();
      String name = key instanceof ScalarNode ? ((ScalarNode) key).getValue() : "?";
      YamlValue value = map.child(name, entry.getValueNode(), key);
      if (key.getTag().equals(Tag.MERGE)) {
        for (YamlValue other : value.items()) {
          of(other, mistakes)
              .forEach(field -> merged.putIfAbsent(Keywords.normalize(field.field), field));
        }
        continue;
      }
      YamlValue first = fields.putIfAbsent(Keywords.normalize(name), value);
      if (first != null) {
        mistakes.add(value.mistake("is repeated; it is also on line " + first.line + "."));
      }
    }
    merged.forEach(fields::putIfAbsent);
    return fields.values();
  }

  /** The fields of a map under their names in {@code names}; any other is a mistake. */
  static Map<String, YamlValue> withNames(
      List<String> names, YamlValue map, MistakeCollector mistakes) {
    return withNames(names, of(map, mistakes), mistakes);
  }

  static Map<String, YamlValue> withNames(
      List<String> names, Collection<YamlValue> all, MistakeCollector mistakes) {
    Map<String, YamlValue> known = new LinkedHashMap<>();
    for (YamlValue value : all) {
      String name = Keywords.find(value.field, names);
      if (name == null) {
        mistakes.add(unknown(value, names));
      } else {
        known.put(name, value);
      }
    }
    return known;
  }

  /**
   * In braces, YAML reads {@code password:abc}, and the b of {@code password: a,b}, as field names.
   * So an unknown name may hold a password, and is shortened or masked.
   */
  private static Mistake unknown(YamlValue value, List<String> names) {
    String name = value.field.replaceAll("(?s)[:=].*", "");
    String hint = Spelling.hint(name, names);
    if (!name.equals(value.field)) {
      return value.source.mistake(value.line, "Write '" + name + ": ' with a colon and a space.");
    }
    if (hint.isEmpty()) {
      hint = " The fields here are " + String.join(", ", names) + ".";
      name = value.isBlank() && names.contains("password") ? "***" : name;
    }
    if (value.node.getAnchor() != null) {
      hint += " A top-level field that only holds an anchor needs a name that starts with x-.";
    }
    return value.source.mistake(value.line, "Unknown field '" + name + "'." + hint);
  }
}
