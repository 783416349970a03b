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

/** The YAML value of one field. Asking for the wrong shape throws a {@link Mistake}. */
final class YamlValue {
  /** The field's name as it was written. */
  final String field;

  final Node node;
  final YamlSource source;
  final int line;

  YamlValue(String field, Node node, YamlSource source, int line) {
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

  /**
   * Whether it stands in a file with no quotes around it. An annotation's value has no position.
   */
  boolean isUnquoted() {
    return node instanceof ScalarNode
        && ((ScalarNode) node).isPlain()
        && node.getStartMark() != null;
  }

  /** Nothing, {@code ~} or {@code null}. */
  boolean isNull() {
    return node.getTag().equals(Tag.NULL);
  }

  /**
   * Whether the value is null because nothing was written, not because YAML read it as a comment.
   */
  boolean isBlank() {
    return isNull() && !restOfLine().matches("\\s*#[^\\s#].*");
  }

  /** The rest of the line, after the value. */
  String restOfLine() {
    return source.lineFrom(node.getEndMark());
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
    String start = source.lineFrom(node.getStartMark());
    if (start.startsWith("!")
        && !(start.startsWith("!!") && Tag.standardTags.contains(node.getTag()))) {
      throw mistake("starts with !, which YAML reads as a tag. Quote the value.");
    }
    if (isNull()) {
      throw isBlank() ? mistake("has no value.") : cutOffByComment();
    }
    return checked(source.variables::expand, written());
  }

  /** Applies a parser that throws {@link IllegalArgumentException} with a cause fit to show. */
  <T> T as(Function<String, T> parser) {
    return checked(parser, text().trim());
  }

  /** Whether the value is this word, however it is spelt. */
  boolean is(String word) {
    return node instanceof ScalarNode && Keywords.same(text(), word);
  }

  /** The items of a list; any other value stands for a list of one. */
  List<YamlValue> items() {
    if (!isList()) {
      return Collections.singletonList(this);
    }
    List<YamlValue> items = new ArrayList<>();
    for (Node item : ((SequenceNode) node).getValue()) {
      items.add(child(field, item, item));
    }
    return Collections.unmodifiableList(items);
  }

  YamlValue child(String name, Node child, Node at) {
    return new YamlValue(name, child, source, source.line(at.getStartMark()));
  }

  /** The class that a tag such as {@code !<com.acme.Codec>} names. */
  @Nullable String taggedClass() {
    String tag = node.getTag().getValue().replace(Tag.PREFIX, "").replace("!", "");
    return tag.contains(".") ? tag : null;
  }

  String where() {
    return source.where(line);
  }

  /** A mistake whose message is the field's name followed by {@code predicate}. */
  Mistake mistake(String predicate) {
    return source.mistake(line, "'" + field + "' " + predicate);
  }

  Mistake invalid(String cause) {
    return mistake("is wrong. " + cause);
  }

  Mistake cutOffByComment() {
    return mistake("is cut off at the #, which YAML reads as a comment. Put the value in quotes.");
  }

  private <T> T checked(Function<String, T> parser, String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
  }
}
