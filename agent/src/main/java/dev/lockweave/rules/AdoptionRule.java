package dev.lockweave.rules;

import dev.lockweave.expression.Template;
import dev.lockweave.key.KeyException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A rule with {@code annotation}: how one of the application's own annotations maps to rules. Its
 * fields are templates, which each annotated method fills. Equal by content, as a rule is.
 */
public final class AdoptionRule {
  static final List<String> NAMES = names();

  private static final String EXACT_KEY = "exact-key";
  private static final String FORCE_REPLACE = "force-replace";
  private static final List<String> TYPE_FIELDS = Arrays.asList("type", "permits", "window");

  /** {@code lock-rules.yaml:12}. */
  public final String origin;

  /** The annotation's binary name. */
  public final String annotation;

  /** The old aspect's advice method. */
  public final @Nullable MethodPattern replaces;

  private final boolean forceReplace;
  private final RuleReader reader;
  private final Map<String, YamlValue> plainFields = new LinkedHashMap<>();
  private final Map<String, Template> templates = new LinkedHashMap<>();
  private final Map<String, Object> content = new HashMap<>();

  private AdoptionRule(
      YamlValue item, Map<String, YamlValue> fields, RuleReader reader, MistakeCollector mistakes) {
    fields.forEach((name, value) -> content.put(name, content(value, mistakes)));
    YamlValue aspect = fields.remove("replaces");
    this.origin = item.where();
    this.annotation =
        Objects.requireNonNull(fields.remove("annotation")).as(AdoptionRule::binaryName);
    this.replaces = aspect == null ? null : aspect.as(MethodPattern::parse);
    YamlValue force = fields.remove(FORCE_REPLACE);
    this.forceReplace = force != null && force.as(AdoptionRule::trueOrFalse);
    this.reader = reader;
    fields.forEach((name, value) -> mistakes.attempt(() -> addField(name, value)));
  }

  static boolean isAdoptionRule(YamlValue item) {
    if (item.isMap()) {
      for (YamlValue field : YamlFields.of(item, new MistakeCollector())) {
        if (Keywords.same(field.field, "annotation")) {
          return true;
        }
      }
    }
    return false;
  }

  /** Reports every mistake that can be found without an annotated method. */
  static AdoptionRule read(YamlValue item, RuleReader reader, MistakeCollector mistakes) {
    Map<String, YamlValue> fields = YamlFields.withNames(NAMES, item, mistakes);
    YamlValue exact = fields.get(EXACT_KEY);
    if (exact != null && (fields.containsKey("key") || fields.containsKey("each"))) {
      mistakes.add(exact.mistake("takes the place of 'key' and 'each'. Give only one."));
    }
    AdoptionRule adoption = new AdoptionRule(item, fields, reader, mistakes);
    Map<String, YamlValue> known = new LinkedHashMap<>(adoption.plainFields);
    if (!Collections.disjoint(TYPE_FIELDS, adoption.templates.keySet())) {
      known.keySet().removeAll(TYPE_FIELDS);
    }
    reader.read(
        adoption.newBuilder(new MethodPattern(adoption.annotation, "value", null)),
        known,
        item,
        mistakes);
    return adoption;
  }

  private void addField(String name, YamlValue value) {
    boolean exact = name.equals(EXACT_KEY);
    if (!exact && !value.written().contains("{")) {
      plainFields.put(name, value);
      return;
    }
    try {
      templates.put(name, new Template(value.text().trim()));
    } catch (KeyException e) {
      throw value.invalid(String.valueOf(e.getMessage()));
    }
    if (exact && value.is("")) {
      throw value.mistake("is empty.");
    }
  }

  /** The rule for one annotated method, or null if it has a mistake. */
  @Nullable Rule rule(AnnotationUse use, MistakeCollector mistakes) {
    YamlValue place = use.value("", "");
    RuleBuilder builder = newBuilder(use.method);
    Map<String, YamlValue> fields = new LinkedHashMap<>(plainFields);
    // The mode comes first: a method that is switched off may have attributes that are not valid
    // here.
    mistakes.attempt(() -> fields.compute("mode", (name, content) -> mode(use)));
    YamlValue chosen = fields.get("mode");
    boolean off = chosen != null ? chosen.is("off") : builder.mode == RuleMode.OFF;
    Template exactKey = templates.get(EXACT_KEY);
    if (!off && replaces != null && exactKey != null) {
      builder.leftToAspect =
          exactKey.unsupportedSpel(use.rawAttributes, use.method.methodName, !forceReplace);
    }
    if (off || builder.leftToAspect != null) {
      builder.mode = RuleMode.OFF;
      return new Rule(use.origin, builder);
    }
    int before = mistakes.count();
    templates.forEach(
        (name, template) -> mistakes.attempt(() -> fill(name, template, use, fields, builder)));
    return mistakes.count() == before ? reader.read(builder, fields, place, mistakes) : null;
  }

  /** Whether the fields, before they are filled in, read or answer the current HTTP request. */
  boolean usesHttp() {
    return Pattern.compile("(?<![\\w.$])http\\??\\.").matcher(content.toString()).find()
        || String.valueOf(content.get("on-busy")).matches("(?is)\\W*status\\b.*");
  }

  /** Whether its own {@code mode} is {@code observe}, or depends on the annotation. */
  boolean mayObserve() {
    YamlValue mode = plainFields.get("mode");
    return templates.containsKey("mode") || (mode != null && mode.is("observe"));
  }

  /** The mode that is written for one annotated method, if any is. */
  @Nullable YamlValue mode(AnnotationUse use) {
    Map<String, YamlValue> fields = new LinkedHashMap<>(plainFields);
    Template mode = templates.get("mode");
    if (mode != null) {
      fill("mode", mode, use, fields, newBuilder(use.method));
    }
    return fields.get("mode");
  }

  private void fill(
      String name,
      Template template,
      AnnotationUse use,
      Map<String, YamlValue> fields,
      RuleBuilder builder) {

    try {
      if (name.equals(EXACT_KEY)) {
        builder.key =
            Collections.singletonList(template.exactKey(use.rawAttributes, use.method.methodName));
        builder.each = Collections.emptyList();
        return;
      }
      List<String> texts = new ArrayList<>();
      for (String text : template.fill(use.rawAttributes, use.method.methodName)) {
        if (!text.trim().isEmpty()) {
          // Escaped, so that an attribute's text is never read as a variable.
          texts.add(text.replace("${", "$${"));
        }
      }
      if (!texts.isEmpty()) {
        fields.put(name, use.value(name, texts.size() == 1 ? texts.get(0) : texts));
      }
    } catch (KeyException e) {
      throw use.value(name, "").mistake("cannot be filled in. " + e.getMessage());
    }
  }

  private RuleBuilder newBuilder(MethodPattern method) {
    RuleBuilder builder = reader.newBuilder();
    builder.methods = Collections.singletonList(method);
    builder.replaces = replaces;
    builder.forceReplace = forceReplace;
    return builder;
  }

  private static boolean trueOrFalse(String text) {
    if (!text.matches("(?i)true|false")) {
      throw new IllegalArgumentException("Write true or false.");
    }
    return Boolean.parseBoolean(text);
  }

  /** By Java's conventions, a name that follows a capitalised one is that of a nested type. */
  private static String binaryName(String text) {
    String name = text.startsWith("@") ? text.substring(1) : text;
    if (!name.matches("\\p{javaJavaIdentifierStart}[\\p{javaJavaIdentifierPart}.]*")) {
      throw new IllegalArgumentException(
          "'" + text + "' is not the name of an annotation, such as com.acme.RLock.");
    }
    if (name.startsWith("dev.lockweave.")) {
      throw new IllegalArgumentException("Lockweave's own annotations work without a rule.");
    }
    return name.replaceAll("((?:^|(?<=\\.))\\p{Lu}[^.]*)\\.", "$1\\$");
  }

  private static Object content(YamlValue value, MistakeCollector mistakes) {
    if (!value.isMap() && !value.isList()) {
      return value.isNull() ? "" : value.text();
    }
    Collection<YamlValue> parts = value.isMap() ? YamlFields.of(value, mistakes) : value.items();
    return parts.stream()
        .map(part -> Arrays.asList(part.field, content(part, mistakes)))
        .collect(Collectors.toList());
  }

  private static List<String> names() {
    List<String> names =
        new ArrayList<>(Arrays.asList("annotation", "replaces", FORCE_REPLACE, EXACT_KEY));
    names.addAll(RuleFields.NAMES);
    names.remove("method");
    return Collections.unmodifiableList(names);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AdoptionRule && content.equals(((AdoptionRule) other).content);
  }

  @Override
  public int hashCode() {
    return content.hashCode();
  }

  /** How messages name this rule. */
  @Override
  public String toString() {
    return "for @" + annotation + " (" + origin + ")";
  }
}
