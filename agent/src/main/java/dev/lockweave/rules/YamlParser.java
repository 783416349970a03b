package dev.lockweave.rules;

import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Parses YAML into nodes of a bounded size. It stops at the {@link Composer}: the stages after it
 * initialise {@code java.util.logging}, which some servers must be the first to touch.
 */
final class YamlParser {
  /** The parser's time grows with the square of a line's length. */
  private static final int MAX_LINE_LENGTH = 256 << 10;

  private static final int MAX_DEPTH = 50;
  private static final int MAX_ALIAS_EXPANSION = 2 << 20;

  private final YamlSource source;
  private long remainingSize;

  private YamlParser(YamlSource source, String text) {
    this.source = source;
    this.remainingSize = (long) text.length() + MAX_ALIAS_EXPANSION;
  }

  /** Parses the single document in {@code text}. Messages call it {@code name}. */
  static YamlValue parse(String name, YamlSource source, String text) {
    YamlParser document = new YamlParser(source, text);
    document.checkLines(text);
    try {
      Node root = document.compose(text);
      document.checkExpandedSize(root, 0);
      return new YamlValue(name, root, source, source.line(root.getStartMark()));
    } catch (MarkedYAMLException e) {
      throw YamlErrors.explain(e, source);
    } catch (ReaderException e) {
      throw source.mistake(
          source.lineAt(e.getPosition()),
          "This line has a control character, or the file is not UTF-8 text. Save it as UTF-8.");
    } catch (YAMLException e) {
      throw source.mistake(0, "This is not valid YAML: " + e.getMessage() + ".");
    }
  }

  private void checkLines(String text) {
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) == '\n' || text.charAt(i) == '\r') {
        start = i;
      } else if (i - start > MAX_LINE_LENGTH) {
        throw source.mistake(
            source.lineAt(i), "The line is longer than 256 KB, which is the limit.");
      }
    }
  }

  private Node compose(String text) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(YamlFile.MAX_BYTES);
    options.setNestingDepthLimit(MAX_DEPTH);
    // A thousand rules may share one anchor; what counts is the size that aliases expand to.
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    // Nothing is ever built from a tag, and Redisson's files have them.
    options.setTagInspector(tag -> true);
    Composer composer =
        new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options);
    Node root = null;
    while (composer.checkNode()) {
      Node next = composer.getNode();
      if (!next.getTag().equals(Tag.NULL)) {
        if (root != null) {
          throw at(next, "A second YAML document starts here. Remove the '---' above it.");
        }
        root = next;
      }
    }
    if (root == null) {
      throw source.mistake(0, "The file is empty.");
    }
    return root;
  }

  private void checkExpandedSize(Node node, int depth) {
    remainingSize -= 1 + (node instanceof ScalarNode ? ((ScalarNode) node).getValue().length() : 0);
    if (remainingSize < 0) {
      throw at(node, "Aliases add more than 2 MB to the file, which is the limit.");
    }
    if (depth > MAX_DEPTH) {
      throw at(node, "An alias refers to itself, or nests more than " + MAX_DEPTH + " deep.");
    }
    if (node instanceof SequenceNode) {
      for (Node item : ((SequenceNode) node).getValue()) {
        checkExpandedSize(item, depth + 1);
      }
    } else if (node instanceof MappingNode) {
      for (NodeTuple field : ((MappingNode) node).getValue()) {
        checkExpandedSize(field.getKeyNode(), depth + 1);
        checkExpandedSize(field.getValueNode(), depth + 1);
      }
    }
  }

  private Mistake at(Node node, String cause) {
    return source.mistake(source.line(node.getStartMark()), cause);
  }
}
