package dev.lockweave.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** What was written for one field. Asking for a shape that it lacks throws a {@link Mistake}. */
final class Value {
  /** The field's name as it was written. */
  final String field;

  final Node node;
  final Source source;
  final int line;

  Value(String field, Node node, Source source, int line) {
    this.field = field;
    this.node = node;
    this.source = source;
    this.line = line;
  }

  boolean isMap() {
    return node instanceof MappingNode;
  }

  boolean isList() {
    return node instanceof SequenceNode;
  }

  /** Nothing, {@code ~} or {@code null}. */
  boolean isNull() {
    return node.getTag().equals(Tag.NULL);
  }

  /** Null, other than a value that YAML took for a comment. */
  boolean isAbsent() {
    return isNull() && !tail().matches("\\s*#[^\\s#].*");
  }

  /** The rest of the line, after the value. */
  String tail() {
    return source.from(node.getEndMark());
  }

  /** The text before variables are filled in; empty for a list or a map. */
  String written() {
    return node instanceof ScalarNode ? ((ScalarNode) node).getValue() : "";
  }

  String text() {
    if (!(node instanceof ScalarNode)) {
      throw mistake(
          "takes one value, not a " + (isMap() ? "map" : "list") + ". Quote it if it is text.");
    }
    String start = source.from(node.getStartMark());
    if (start.startsWith("!")
        && !(start.startsWith("!!") && Tag.standardTags.contains(node.getTag()))) {
      throw mistake("starts with !, which YAML reads as a tag. Quote the value.");
    }
    if (isNull()) {
      throw isAbsent() ? mistake("has no value.") : commentedOut();
    }
    return checked(source.variables::expand, written());
  }

  /** Applies a parser that throws {@link IllegalArgumentException} with a cause fit to show. */
  <T> T as(Function<String, T> parser) {
    return checked(parser, text().trim());
  }

  /** Whether the value is this word, however it is spelt. */
  boolean is(String word) {
    return node instanceof ScalarNode && Words.same(text(), word);
  }

  /** The items of a list; any other value stands for a list of one. */
  List<Value> items() {
    if (!isList()) {
      return Collections.singletonList(this);
    }
    List<Value> items = new ArrayList<>();
    for (Node item : ((SequenceNode) node).getValue()) {
      items.add(child(field, item, item));
    }
    return Collections.unmodifiableList(items);
  }

  Value child(String name, Node child, Node at) {
    return new Value(name, child, source, source.line(at.getStartMark()));
  }

  /** The class that a tag such as {@code !<com.acme.Codec>} names. */
  @Nullable String taggedClass() {
    String tag = node.getTag().getValue().replace(Tag.PREFIX, "").replace("!", "");
    return tag.contains(".") ? tag : null;
  }

  String where() {
    return source.where(line);
  }

  /** Takes the rest of a sentence whose subject is this field. */
  Mistake mistake(String predicate) {
    return source.mistake(line, "'" + field + "' " + predicate);
  }

  Mistake wrong(String cause) {
    return mistake("is wrong. " + cause);
  }

  Mistake commentedOut() {
    return mistake("is cut off at the #, which YAML reads as a comment. Put the value in quotes.");
  }

  private <T> T checked(Function<String, T> parser, String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw wrong(String.valueOf(e.getMessage()));
    }
  }
}
