package dev.lockweave.rules;

import dev.lockweave.expression.Expression;
import dev.lockweave.key.KeyException;
import dev.lockweave.lock.OnLost;
import dev.lockweave.store.LockType;
import dev.lockweave.text.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads each field of a rule by itself; {@link RuleReader} checks them against each other. */
final class RuleFields {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");
  private static final Pattern UNFINISHED = Pattern.compile("(?s).*[-+*/%=<>&|!?:(,]");
  private static final Pattern CURLY_QUOTED = Pattern.compile("[\\u2018\\u201c].*[\\u2019\\u201d]");
  private static final Pattern CLASS_NAME = Pattern.compile("([^#(]*\\.)?\\p{Lu}[^.#(]*");
  private static final Pattern TIGHT_COMMENT = Pattern.compile("\\s+#\\S.*");

  static final List<String> NAMES =
      Collections.unmodifiableList(
          Arrays.asList(
              "method",
              "name",
              "key",
              "each",
              "when",
              "type",
              "permits",
              "window",
              "wait",
              "lease",
              "on-busy",
              "message",
              "on-outage",
              "on-lost",
              "release",
              "warn-wait",
              "warn-hold",
              "mode"));

  private static final int SHORTEST_LEASE_MILLIS = 10;
  private static final String BUSY_FORMS =
      "Write throw, skip, {throw: com.acme.BusyException} or {return: <expression>}.";

  private RuleFields() {}

  static void read(String name, Value value, RuleBuilder draft, Mistakes mistakes) {
    switch (name) {
      case "method":
        draft.methods = list(value, RuleFields::method, mistakes);
        break;
      case "name":
        draft.name = keyText(value);
        break;
      case "key":
        draft.key = list(value, RuleFields::expression, mistakes);
        break;
      case "each":
        draft.each = list(value, RuleFields::expression, mistakes);
        break;
      case "when":
        draft.when = expression(value);
        break;
      case "type":
        draft.type = Words.oneOf(LockType.values(), value);
        break;
      case "permits":
        draft.permits = value.as(text -> Amounts.count(text, 1, Integer.MAX_VALUE));
        break;
      case "window":
        draft.window = value.as(Amounts::positiveDuration);
        break;
      case "wait":
        draft.wait = value.as(Amounts::durationOrForever);
        break;
      case "lease":
        draft.lease = lease(value);
        break;
      case "on-busy":
        draft.onBusy = value.isMap() ? onBusy(Fields.of(value, mistakes), value) : onBusy(value);
        break;
      case "message":
        draft.message = value.text().trim();
        break;
      case "on-outage":
        draft.onOutage = Words.oneOf(OnOutage.values(), value);
        break;
      case "on-lost":
        draft.onLost = Words.oneOf(OnLost.values(), value);
        break;
      case "release":
        draft.release = Words.oneOf(ReleaseMode.values(), value);
        break;
      case "warn-wait":
        draft.warnWait = value.as(Amounts::durationOrForever);
        break;
      case "warn-hold":
        draft.warnHold = value.as(Amounts::durationOrForever);
        break;
      case "mode":
        draft.mode = Words.oneOf(RuleMode.values(), value);
        break;
      default:
        throw new IllegalStateException("No reader for " + name);
    }
  }

  /** Text that goes into keys as it is, where a stray line break would make another lock. */
  static String keyText(Value value) {
    String text = plainlyQuoted(value);
    if (CONTROL.matcher(text).find()) {
      throw value.mistake("has a line break or a control character in it.");
    }
    return text;
  }

  static Expression expression(Value value) {
    if (isCutShort(value, UNFINISHED)) {
      throw value.commentedOut();
    }
    return expression(plainlyQuoted(value), value);
  }

  private static boolean isCutShort(Value value, Pattern stump) {
    return stump.matcher(value.written()).matches()
        && TIGHT_COMMENT.matcher(value.tail()).matches();
  }

  private static String plainlyQuoted(Value value) {
    if (CURLY_QUOTED.matcher(value.written()).matches()) {
      throw value.mistake("is in curly quotes, which YAML reads as text. Type plain ones.");
    }
    return value.text();
  }

  private static Expression expression(String text, Value value) {
    if (text.trim().isEmpty()) {
      throw value.mistake("is empty.");
    }
    try {
      return Expression.parse(text.trim());
    } catch (KeyException e) {
      throw value.wrong(String.valueOf(e.getMessage()));
    }
  }

  private static @Nullable Duration lease(Value value) {
    Duration lease = value.is("auto") ? Duration.ZERO : value.as(Amounts::duration);
    if (!lease.isZero() && lease.toMillis() < SHORTEST_LEASE_MILLIS) {
      throw value.mistake("must be auto, or at least " + SHORTEST_LEASE_MILLIS + "ms.");
    }
    return lease.isZero() ? null : lease;
  }

  private static MethodPattern method(Value value) {
    // What is left of "com.acme.Inventory #reserve" reads as the method Inventory of com.acme.
    if (isCutShort(value, CLASS_NAME)) {
      throw value.wrong("Remove the space before the #, which makes the rest a comment.");
    }
    return value.as(MethodPattern::parse);
  }

  private static <T> List<T> list(Value value, Function<Value, T> reader, Mistakes mistakes) {
    List<T> items = new ArrayList<>();
    for (Value item : value.items()) {
      mistakes.attempt(() -> items.add(reader.apply(item)));
    }
    return Collections.unmodifiableList(items);
  }

  /** A word, or an annotation's {@code "return: <expression>"}. */
  private static OnBusy onBusy(Value value) {
    String text = value.text().trim();
    int colon = text.indexOf(':');
    if (colon >= 0) {
      return onBusy(text.substring(0, colon), text.substring(colon + 1).trim(), value);
    }
    if (value.is("throw") || value.is("skip")) {
      return value.is("throw") ? OnBusy.THROW : OnBusy.SKIP;
    }
    throw value.wrong(BUSY_FORMS + Spelling.hint(text, Arrays.asList("throw", "skip")));
  }

  private static OnBusy onBusy(Collection<Value> fields, Value map) {
    if (fields.size() != 1) {
      throw map.wrong(BUSY_FORMS);
    }
    Value only = fields.iterator().next();
    if (!Words.same(only.field, "return")) {
      return onBusy(only.field, only.isAbsent() ? "" : only.text().trim(), map);
    }
    if (only.isNull() && !only.written().isEmpty()) {
      return OnBusy.returning(Expression.parse("null"));
    }
    return OnBusy.returning(only.text().isEmpty() ? Expression.parse("''") : expression(only));
  }

  private static OnBusy onBusy(String word, String detail, Value value) {
    if (Words.same(word, "return")) {
      return OnBusy.returning(expression(detail, value));
    }
    if (!Words.same(word, "throw")) {
      throw value.wrong(BUSY_FORMS + Spelling.hint(word, Arrays.asList("throw", "return")));
    }
    if (!detail.matches("\\p{javaJavaIdentifierStart}[\\p{javaJavaIdentifierPart}.]*")) {
      throw value.wrong("'" + detail + "' is not the name of an exception class.");
    }
    return OnBusy.throwing(detail);
  }
}
