package dev.lockweave.rules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** An annotation on one method, seen as the fields of a rule. */
final class AnnotationUse {
  private static final String LOCK = "dev.lockweave.DistributedLock";
  private static final String REPEAT = "dev.lockweave.PreventRepeat";

  final String origin;
  final MethodPattern method;
  final boolean preventsRepeat;
  final String annotation;

  /** The attributes as they were read from the class file. */
  final Map<String, Object> rawAttributes = new TreeMap<>();

  /** The rule that adopts this annotation; null for the agent's own annotations. */
  final @Nullable AdoptionRule adoption;

  /** Texts and lists of texts, without those that were left empty. */
  private final Map<String, Object> attributes = new TreeMap<>();

  private AnnotationUse(
      String annotation, Map<?, ?> written, MethodPattern method, @Nullable AdoptionRule adoption) {
    String place = "@" + annotation.substring(annotation.lastIndexOf('.') + 1) + " on " + method;
    this.origin = adoption == null ? place : place + ", adopted at " + adoption.origin;
    this.annotation = annotation;
    this.adoption = adoption;
    written.forEach((name, value) -> this.rawAttributes.put(name.toString(), value));
    this.method = method;
    this.preventsRepeat = annotation.equals(REPEAT);
    for (Map.Entry<?, ?> attribute : written.entrySet()) {
      List<?> items = items(attribute.getValue());
      Object value = items.size() == 1 ? items.get(0) : items;
      if (!items.isEmpty() && !value.equals("") && !value.equals(0)) {
        attributes.put(attribute.getKey().toString(), value);
      }
    }
  }

  /** One use for each repetition and each adoption rule; none for an unrelated annotation. */
  static List<AnnotationUse> of(
      String annotation, Map<?, ?> attributes, MethodPattern method, List<AdoptionRule> adoptions) {
    List<AnnotationUse> uses = new ArrayList<>();
    if (annotation.equals(LOCK) || annotation.equals(REPEAT)) {
      uses.add(new AnnotationUse(annotation, attributes, method, null));
    } else if (annotation.equals(LOCK + "$List")) {
      for (Object repeated : items(attributes.get("value"))) {
        uses.add(new AnnotationUse(LOCK, (Map<?, ?>) repeated, method, null));
      }
    }
    for (AdoptionRule adoption : adoptions) {
      if (adoption.annotation.equals(annotation)) {
        uses.add(new AnnotationUse(annotation, attributes, method, adoption));
      }
    }
    return uses;
  }

  /**
   * The attributes as rule fields. An unknown one, from a newer api jar, is reported as a mistake.
   */
  Map<String, YamlValue> fields(MistakeCollector mistakes) {
    List<YamlValue> values = new ArrayList<>();
    // The attribute is waitTime because an annotation cannot declare wait(), a method of Object.
    attributes.forEach((name, value) -> values.add(value(name.replaceAll("Time$", ""), value)));
    return YamlFields.withNames(RuleFields.NAMES, values, mistakes);
  }

  YamlValue value(String field, Object value) {
    return new YamlValue(field, node(value), new YamlSource(origin, "", System.getenv()), 0);
  }

  private static Node node(Object value) {
    if (!(value instanceof List)) {
      return new ScalarNode(Tag.STR, value.toString(), null, null, ScalarStyle.PLAIN);
    }
    List<Node> items = new ArrayList<>();
    ((List<?>) value).forEach(item -> items.add(node(item)));
    return new SequenceNode(Tag.SEQ, items, FlowStyle.FLOW);
  }

  private static List<?> items(@Nullable Object value) {
    if (value instanceof Object[]) {
      return Arrays.asList((Object[]) value);
    }
    if (value instanceof Collection) {
      return new ArrayList<>((Collection<?>) value);
    }
    return value == null ? Collections.emptyList() : Collections.singletonList(value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AnnotationUse
        && origin.equals(((AnnotationUse) other).origin)
        && attributes.equals(((AnnotationUse) other).attributes);
  }

  @Override
  public int hashCode() {
    return origin.hashCode() * 31 + attributes.hashCode();
  }
}
