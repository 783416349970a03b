package dev.lockweave.rules;

import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreSettings;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds rules from the fields of a file's entry or of an annotation, on top of {@code defaults}.
 */
final class RuleReader {
  private final RuleBuilder defaults = new RuleBuilder();
  private final StoreSettings.StoreKind store;

  /**
   * False if {@code defaults} has a mistake. Checks that would repeat it for every rule are then
   * skipped.
   */
  private final boolean defaultsAreValid;

  RuleReader(@Nullable YamlValue map, StoreSettings.StoreKind store, MistakeCollector mistakes) {
    this.store = store;
    int before = mistakes.count();
    if (map != null && !map.isNull()) {
      mistakes.attempt(() -> readDefaults(map, mistakes));
    }
    this.defaultsAreValid = mistakes.count() == before;
  }

  private void readDefaults(YamlValue map, MistakeCollector mistakes) {
    Map<String, YamlValue> fields = YamlFields.withNames(RuleFields.NAMES, map, mistakes);
    YamlValue method = fields.get("method");
    if (method != null) {
      mistakes.add(method.mistake("belongs in a rule, not in 'defaults'."));
    }
    apply(fields, defaults, mistakes);
  }

  /** Whether the defaults alone make a rule use HTTP. */
  boolean defaultsUseHttp() {
    RuleBuilder builder = newBuilder();
    builder.name = "defaults";
    return new Rule("defaults", builder).usesHttp();
  }

  /** A builder that holds the defaults. */
  RuleBuilder newBuilder() {
    return defaults.copy();
  }

  /** An item of {@code rules}, or null if it has a mistake. */
  @Nullable Rule read(YamlValue item, MistakeCollector mistakes) {
    if (!item.isMap()) {
      mistakes.add(
          item.source.mistake(item.line, "A rule is a map, as in '- method: Class#name'."));
      return null;
    }
    int before = mistakes.count();
    Map<String, YamlValue> fields = YamlFields.withNames(RuleFields.NAMES, item, mistakes);
    if (mistakes.count() > before) {
      // Missing fields are not reported, since they may be the ones that are misspelt.
      apply(fields, newBuilder(), mistakes);
      return null;
    }
    return read(newBuilder(), fields, item, mistakes);
  }

  /** Completes a builder with a rule's own fields; null if they have a mistake. */
  @Nullable Rule read(
      RuleBuilder builder, Map<String, YamlValue> own, YamlValue rule, MistakeCollector mistakes) {
    int before = mistakes.count();
    boolean typeIsKnown = apply(own, builder, mistakes) && defaultsAreValid;
    // A default wait is not inherited here: a repeat would wait until the window ends, and then
    // run.
    if (builder.type.hasWindow() && !defaults.type.hasWindow() && !own.containsKey("wait")) {
      builder.wait = null;
    }
    checkSelection(builder, own, rule, mistakes);
    if (typeIsKnown) {
      checkType(builder, own, rule, mistakes);
    }
    return mistakes.count() == before ? new Rule(rule.where(), builder) : null;
  }

  /** Returns whether {@code type}, which says what other fields are needed, could be read. */
  private static boolean apply(
      Map<String, YamlValue> fields, RuleBuilder builder, MistakeCollector mistakes) {
    YamlValue each = fields.get("each");
    if (each != null || fields.containsKey("key")) {
      builder.key = Collections.emptyList();
      builder.each = Collections.emptyList();
    }
    if (each != null && fields.containsKey("key")) {
      mistakes.add(each.mistake("takes the place of 'key'. Give one or the other."));
    }
    boolean typeIsKnown = true;
    for (Map.Entry<String, YamlValue> field : fields.entrySet()) {
      try {
        checkNotEmpty(field.getKey(), field.getValue());
        RuleFields.read(field.getKey(), field.getValue(), builder, mistakes);
      } catch (Mistake mistake) {
        mistakes.add(mistake);
        typeIsKnown &= !field.getKey().equals("type");
      }
    }
    return typeIsKnown;
  }

  /**
   * Only {@code key: []} may be empty. It gives one lock for the name, overriding a default key.
   */
  private static void checkNotEmpty(String name, YamlValue value) {
    boolean noItems = value.items().isEmpty() && !name.equals("key");
    if (noItems || (name.equals("name") && value.is(""))) {
      throw value.mistake("is empty.");
    }
  }

  private static void checkSelection(
      RuleBuilder builder, Map<String, YamlValue> own, YamlValue rule, MistakeCollector mistakes) {
    if (builder.methods.isEmpty() && !own.containsKey("method")) {
      mistakes.add(rule.source.mistake(rule.line, "The rule has no 'method'."));
    }
    boolean several =
        builder.methods.size() > 1
            || (!builder.methods.isEmpty() && builder.methods.get(0).hasWildcard());
    if (several && builder.name == null && !own.containsKey("name")) {
      mistakes.add(
          rule.source.mistake(rule.line, "A rule with a list of methods or a * needs a 'name'."));
    }
  }

  private void checkType(
      RuleBuilder builder, Map<String, YamlValue> own, YamlValue rule, MistakeCollector mistakes) {
    LockType type = builder.type;
    boolean counts = type == LockType.SEMAPHORE;
    YamlValue permits = own.get("permits");
    YamlValue window = own.get("window");
    if (permits != null && !counts) {
      mistakes.add(permits.mistake("needs 'type: semaphore'; this rule is " + type + "."));
    }
    if (window != null && !type.hasWindow()) {
      mistakes.add(window.mistake("needs the type dedupe or once; this rule is " + type + "."));
    }
    int line = own.getOrDefault("type", rule).line;
    if (counts && permits == null && builder.permits == 0) {
      mistakes.add(rule.source.mistake(line, "A semaphore needs 'permits'."));
    }
    if (type.hasWindow() && window == null && builder.window.isZero()) {
      mistakes.add(rule.source.mistake(line, "A " + type + " rule needs a 'window', such as 5s."));
    }
    String refusal = LockTypeChecks.whyUnsupported(store, type);
    if (refusal != null && builder.mode != RuleMode.OFF) {
      mistakes.add(rule.source.mistake(line, refusal));
    }
  }
}
