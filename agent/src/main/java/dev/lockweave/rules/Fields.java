package dev.lockweave.rules;

import dev.lockweave.text.Spelling;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** The fields of a map, with merge keys applied. */
final class Fields {
  private Fields() {}

  /** Whatever fields a map has. Its own win over merged ones, and earlier merges over later. */
  static Collection<Value> of(Value map, Mistakes mistakes) {
    if (!map.isMap()) {
      throw map.mistake("must be a map of 'name: value' lines, with a space after each colon.");
    }
    Map<String, Value> fields = new LinkedHashMap<>();
    Map<String, Value> merged = new LinkedHashMap<>();
    for (NodeTuple entry : ((MappingNode) map.node).getValue()) {
      Node key = entry.getKeyNode();
      String name = key instanceof ScalarNode ? ((ScalarNode) key).getValue() : "?";
      Value value = map.child(name, entry.getValueNode(), key);
      if (key.getTag().equals(Tag.MERGE)) {
        for (Value other : value.items()) {
          of(other, mistakes).forEach(field -> merged.putIfAbsent(Words.plain(field.field), field));
        }
        continue;
      }
      Value first = fields.putIfAbsent(Words.plain(name), value);
      if (first != null) {
        mistakes.add(value.mistake("is repeated; it is also on line " + first.line + "."));
      }
    }
    merged.forEach(fields::putIfAbsent);
    return fields.values();
  }

  /** The fields of a map under their names in {@code names}; any other is a mistake. */
  static Map<String, Value> among(List<String> names, Value map, Mistakes mistakes) {
    return among(names, of(map, mistakes), mistakes);
  }

  static Map<String, Value> among(List<String> names, Collection<Value> all, Mistakes mistakes) {
    Map<String, String> spellings = new HashMap<>();
    for (String name : names) {
      spellings.put(Words.plain(name), name);
    }
    Map<String, Value> known = new LinkedHashMap<>();
    for (Value value : all) {
      String name = spellings.get(Words.plain(value.field));
      if (name == null) {
        mistakes.add(unknown(value, names));
      } else {
        known.put(name, value);
      }
    }
    return known;
  }

  /** Between braces, {@code password:abc} is a name, and so is the end of {@code password: a,b}. */
  private static Mistake unknown(Value value, List<String> names) {
    String name = value.field.replaceAll("(?s)[:=].*", "");
    String hint = Spelling.hint(name, names);
    if (!name.equals(value.field)) {
      return value.source.mistake(value.line, "Write '" + name + ": ' with a colon and a space.");
    }
    if (hint.isEmpty()) {
      hint = " The fields here are " + String.join(", ", names) + ".";
      name = value.isAbsent() && names.contains("password") ? "***" : name;
    }
    if (value.node.getAnchor() != null) {
      hint += " A top-level field that only holds an anchor needs a name that starts with x-.";
    }
    return value.source.mistake(value.line, "Unknown field '" + name + "'." + hint);
  }
}
