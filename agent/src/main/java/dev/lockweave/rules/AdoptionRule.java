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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A rule with {@code annotation}: how one of the application's own annotations maps to rules. Its
 * fields are templates, which each annotated method fills. Equal by content, as a rule is.
 */
public final class AdoptionRule {
  static final List<String> NAMES = names();

  private static final String EXACT_KEY = "exact-key";
  private static final List<String> TYPE_FIELDS = Arrays.asList("type", "permits", "window");

  /** {@code lock-rules.yaml:12}. */
  public final String origin;

  /** The annotation's binary name. */
  public final String annotation;

  /** The old aspect's advice method. */
  public final @Nullable MethodPattern replaces;

  private final RuleReader reader;
  private final Map<String, Value> plain = new LinkedHashMap<>();
  private final Map<String, Template> templates = new LinkedHashMap<>();
  private final Map<String, Object> written = new HashMap<>();

  private AdoptionRule(
      Value item, Map<String, Value> fields, RuleReader reader, Mistakes mistakes) {
    fields.forEach((name, value) -> written.put(name, content(value, mistakes)));
    Value aspect = fields.remove("replaces");
    this.origin = item.where();
    this.annotation =
        Objects.requireNonNull(fields.remove("annotation")).as(AdoptionRule::binaryName);
    this.replaces = aspect == null ? null : aspect.as(MethodPattern::parse);
    this.reader = reader;
    fields.forEach((name, value) -> mistakes.attempt(() -> sort(name, value)));
  }

  static boolean isOne(Value item) {
    return item.isMap()
        && Fields.of(item, new Mistakes()).stream()
            .anyMatch(field -> Words.same(field.field, "annotation"));
  }

  /** Reports every mistake that shows without an annotated method. */
  static AdoptionRule read(Value item, RuleReader reader, Mistakes mistakes) {
    Map<String, Value> fields = Fields.among(NAMES, item, mistakes);
    Value exact = fields.get(EXACT_KEY);
    if (exact != null && (fields.containsKey("key") || fields.containsKey("each"))) {
      mistakes.add(exact.mistake("takes the place of 'key' and 'each'. Give only one."));
    }
    AdoptionRule adoption = new AdoptionRule(item, fields, reader, mistakes);
    Map<String, Value> known = new LinkedHashMap<>(adoption.plain);
    if (!Collections.disjoint(TYPE_FIELDS, adoption.templates.keySet())) {
      known.keySet().removeAll(TYPE_FIELDS);
    }
    reader.read(
        adoption.draft(new MethodPattern(adoption.annotation, "value", null)),
        known,
        item,
        mistakes);
    return adoption;
  }

  private void sort(String name, Value value) {
    boolean exact = name.equals(EXACT_KEY);
    if (!exact && !value.written().contains("{")) {
      plain.put(name, value);
      return;
    }
    try {
      templates.put(name, new Template(value.text().trim()));
    } catch (KeyException e) {
      throw value.wrong(String.valueOf(e.getMessage()));
    }
    if (exact && value.is("")) {
      throw value.mistake("is empty.");
    }
  }

  /** The rule for one annotated method, or null if it has a mistake. */
  @Nullable Rule rule(AnnotationUse use, Mistakes mistakes) {
    Value place = use.value("", "");
    RuleBuilder draft = draft(use.method);
    Map<String, Value> fields = new LinkedHashMap<>(plain);
    // A method that is left to its aspect may have attributes that the other fields refuse.
    mistakes.attempt(() -> fields.compute("mode", (name, written) -> mode(use)));
    Value chosen = fields.get("mode");
    if (chosen != null ? chosen.is("off") : draft.mode == RuleMode.OFF) {
      draft.mode = RuleMode.OFF;
      return new Rule(use.origin, draft);
    }
    int before = mistakes.count();
    templates.forEach(
        (name, template) -> mistakes.attempt(() -> fill(name, template, use, fields, draft)));
    return mistakes.count() == before ? reader.read(draft, fields, place, mistakes) : null;
  }

  /** The mode that is written for one annotated method, if any is. */
  @Nullable Value mode(AnnotationUse use) {
    Map<String, Value> fields = new LinkedHashMap<>(plain);
    Template mode = templates.get("mode");
    if (mode != null) {
      fill("mode", mode, use, fields, draft(use.method));
    }
    return fields.get("mode");
  }

  private void fill(
      String name,
      Template template,
      AnnotationUse use,
      Map<String, Value> fields,
      RuleBuilder draft) {

    try {
      if (name.equals(EXACT_KEY)) {
        draft.key = Collections.singletonList(template.exactKey(use.given, use.method.methodName));
        draft.each = Collections.emptyList();
        return;
      }
      List<String> texts = new ArrayList<>();
      for (String text : template.fill(use.given, use.method.methodName)) {
        if (!text.trim().isEmpty()) {
          // The template's variables are filled in already, and an attribute has none.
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

  private RuleBuilder draft(MethodPattern method) {
    RuleBuilder draft = reader.draft();
    draft.methods = Collections.singletonList(method);
    draft.replaces = replaces;
    return draft;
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

  private static Object content(Value value, Mistakes mistakes) {
    if (!value.isMap() && !value.isList()) {
      return value.isNull() ? "" : value.text();
    }
    Collection<Value> parts = value.isMap() ? Fields.of(value, mistakes) : value.items();
    return parts.stream()
        .map(part -> Arrays.asList(part.field, content(part, mistakes)))
        .collect(Collectors.toList());
  }

  private static List<String> names() {
    List<String> names = new ArrayList<>(Arrays.asList("annotation", "replaces", EXACT_KEY));
    names.addAll(RuleFields.NAMES);
    names.remove("method");
    return Collections.unmodifiableList(names);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AdoptionRule && written.equals(((AdoptionRule) other).written);
  }

  @Override
  public int hashCode() {
    return written.hashCode();
  }

  /** How messages name this rule. */
  @Override
  public String toString() {
    return "for @" + annotation + " (" + origin + ")";
  }
}
