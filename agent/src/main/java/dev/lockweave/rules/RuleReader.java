package dev.lockweave.rules;

import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreSettings;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes rules of fields, from a file or an annotation alike, on top of {@code defaults}. */
final class RuleReader {
  private final RuleBuilder defaults = new RuleBuilder();
  private final StoreSettings.Kind store;

  /** False where a wrong default would otherwise be blamed on every rule that lacks it. */
  private final boolean defaultsAreSound;

  RuleReader(@Nullable Value map, StoreSettings.Kind store, Mistakes mistakes) {
    this.store = store;
    int before = mistakes.count();
    if (map != null && !map.isNull()) {
      mistakes.attempt(() -> readDefaults(map, mistakes));
    }
    this.defaultsAreSound = mistakes.count() == before;
  }

  private void readDefaults(Value map, Mistakes mistakes) {
    Map<String, Value> fields = Fields.among(RuleFields.NAMES, map, mistakes);
    Value method = fields.get("method");
    if (method != null) {
      mistakes.add(method.mistake("belongs in a rule, not in 'defaults'."));
    }
    apply(fields, defaults, mistakes);
  }

  /** What a rule starts from. */
  RuleBuilder draft() {
    return defaults.copy();
  }

  /** An item of {@code rules}, or null if it has a mistake. */
  @Nullable Rule read(Value item, Mistakes mistakes) {
    if (!item.isMap()) {
      mistakes.add(
          item.source.mistake(item.line, "A rule is a map, as in '- method: Class#name'."));
      return null;
    }
    int before = mistakes.count();
    Map<String, Value> fields = Fields.among(RuleFields.NAMES, item, mistakes);
    if (mistakes.count() > before) {
      // What seems to be missing may only be misspelt.
      apply(fields, draft(), mistakes);
      return null;
    }
    return read(draft(), fields, item, mistakes);
  }

  /** Completes a draft with a rule's own fields; null if they have a mistake. */
  @Nullable Rule read(RuleBuilder draft, Map<String, Value> own, Value rule, Mistakes mistakes) {
    int before = mistakes.count();
    boolean typeIsKnown = apply(own, draft, mistakes) && defaultsAreSound;
    // A wait that is meant for locks would let a repeat sit out its window, and then run.
    if (draft.type.hasWindow() && !defaults.type.hasWindow() && !own.containsKey("wait")) {
      draft.wait = null;
    }
    checkSelection(draft, own, rule, mistakes);
    if (typeIsKnown) {
      checkType(draft, own, rule, mistakes);
    }
    return mistakes.count() == before ? new Rule(rule.where(), draft) : null;
  }

  /** Returns whether {@code type}, which says what other fields are needed, could be read. */
  private static boolean apply(Map<String, Value> fields, RuleBuilder draft, Mistakes mistakes) {
    Value each = fields.get("each");
    if (each != null || fields.containsKey("key")) {
      draft.key = Collections.emptyList();
      draft.each = Collections.emptyList();
    }
    if (each != null && fields.containsKey("key")) {
      mistakes.add(each.mistake("takes the place of 'key'. Give one or the other."));
    }
    boolean typeIsKnown = true;
    for (Map.Entry<String, Value> field : fields.entrySet()) {
      try {
        checkNotEmpty(field.getKey(), field.getValue());
        RuleFields.read(field.getKey(), field.getValue(), draft, mistakes);
      } catch (Mistake mistake) {
        mistakes.add(mistake);
        typeIsKnown &= !field.getKey().equals("type");
      }
    }
    return typeIsKnown;
  }

  /** Only {@code key: []} means something: one lock for the name, whatever the defaults say. */
  private static void checkNotEmpty(String name, Value value) {
    boolean noItems = value.items().isEmpty() && !name.equals("key");
    if (noItems || (name.equals("name") && value.is(""))) {
      throw value.mistake("is empty.");
    }
  }

  private static void checkSelection(
      RuleBuilder draft, Map<String, Value> own, Value rule, Mistakes mistakes) {
    if (draft.methods.isEmpty() && !own.containsKey("method")) {
      mistakes.add(rule.source.mistake(rule.line, "The rule has no 'method'."));
    }
    boolean several =
        draft.methods.size() > 1
            || (!draft.methods.isEmpty() && draft.methods.get(0).hasWildcard());
    if (several && draft.name == null && !own.containsKey("name")) {
      mistakes.add(
          rule.source.mistake(rule.line, "A rule with a list of methods or a * needs a 'name'."));
    }
  }

  private void checkType(RuleBuilder draft, Map<String, Value> own, Value rule, Mistakes mistakes) {
    LockType type = draft.type;
    boolean counts = type == LockType.SEMAPHORE;
    Value permits = own.get("permits");
    Value window = own.get("window");
    if (permits != null && !counts) {
      mistakes.add(permits.mistake("needs 'type: semaphore'; this rule is " + type + "."));
    }
    if (window != null && !type.hasWindow()) {
      mistakes.add(window.mistake("needs the type dedupe or once; this rule is " + type + "."));
    }
    int line = own.getOrDefault("type", rule).line;
    if (counts && permits == null && draft.permits == 0) {
      mistakes.add(rule.source.mistake(line, "A semaphore needs 'permits'."));
    }
    if (type.hasWindow() && window == null && draft.window.isZero()) {
      mistakes.add(rule.source.mistake(line, "A " + type + " rule needs a 'window', such as 5s."));
    }
    String refusal = LockTypeChecks.refusal(store, type);
    if (refusal != null && draft.mode != RuleMode.OFF) {
      mistakes.add(rule.source.mistake(line, refusal));
    }
  }
}
