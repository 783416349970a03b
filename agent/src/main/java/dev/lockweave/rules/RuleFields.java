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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads each field of a rule by itself; {@link RuleReader} checks them against each other. */
final class RuleFields {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");
  private static final Pattern ENDS_IN_OPERATOR = Pattern.compile("(?s).*[-+*/%=<>&|!?:(,]");
  private static final Pattern CURLY_QUOTED = Pattern.compile("[\\u2018\\u201c].*[\\u2019\\u201d]");
  private static final Pattern INVISIBLE_AT_AN_END =
      Pattern.compile("^[\\p{Z}\\p{Cf}&&[^ ]]|[\\p{Z}\\p{Cf}&&[^ ]]$");
  private static final Pattern CLASS_NAME = Pattern.compile("([^#(]*\\.)?\\p{Lu}[^.#(]*");
  private static final Pattern COMMENT_WITHOUT_SPACE = Pattern.compile("\\s+#\\S.*");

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

  private static final int MIN_LEASE_MILLIS = 10;
  private static final String ON_BUSY_HELP =
      "Write throw, skip, {throw: com.acme.BusyException}, {return: <expression>} or {status: 409}.";

  private RuleFields() {}

  static void read(String name, YamlValue value, RuleBuilder builder, MistakeCollector mistakes) {
    switch (name) {
      case "method":
        builder.methods = list(value, RuleFields::method, mistakes);
        break;
      case "name":
        builder.name = keyText(value);
        break;
      case "key":
        builder.key = list(value, RuleFields::expression, mistakes);
        break;
      case "each":
        builder.each = list(value, RuleFields::expression, mistakes);
        break;
      case "when":
        builder.when = expression(value);
        break;
      case "type":
        builder.type = Keywords.oneOf(LockType.values(), value);
        break;
      case "permits":
        builder.permits = value.as(text -> AmountParser.count(text, 1, Integer.MAX_VALUE));
        break;
      case "window":
        builder.window = value.as(AmountParser::positiveDuration);
        break;
      case "wait":
        builder.wait = value.as(AmountParser::durationOrForever);
        break;
      case "lease":
        builder.lease = lease(value);
        break;
      case "on-busy":
        builder.onBusy =
            value.isMap() ? onBusy(YamlFields.of(value, mistakes), value) : onBusy(value);
        break;
      case "message":
        builder.message = value.text().trim();
        break;
      case "on-outage":
        builder.onOutage = Keywords.oneOf(OnOutage.values(), value);
        break;
      case "on-lost":
        builder.onLost = Keywords.oneOf(OnLost.values(), value);
        break;
      case "release":
        builder.release = Keywords.oneOf(ReleaseMode.values(), value);
        break;
      case "warn-wait":
        builder.warnWait = value.as(AmountParser::durationOrForever);
        break;
      case "warn-hold":
        builder.warnHold = value.as(AmountParser::durationOrForever);
        break;
      case "mode":
        builder.mode = Keywords.oneOf(RuleMode.values(), value);
        break;
      default:
        throw new IllegalStateException("No reader for " + name);
    }
  }

  /** Text that goes into keys as it is, where a stray line break would make another lock. */
  static String keyText(YamlValue value) {
    String text = textWithoutLookalikes(value);
    if (CONTROL.matcher(text).find()) {
      throw value.mistake("has a line break or a control character in it.");
    }
    return text;
  }

  static Expression expression(YamlValue value) {
    if (value.isMap()) {
      return script(value);
    }
    if (isCutOffByComment(value, ENDS_IN_OPERATOR)) {
      throw value.cutOffByComment();
    }
    return expression(textWithoutLookalikes(value), value);
  }

  /** Reads {@code {mvel: ...}}. */
  private static Expression script(YamlValue map) {
    MistakeCollector repeats = new MistakeCollector();
    List<YamlValue> fields = new ArrayList<>(YamlFields.of(map, repeats));
    if (fields.size() != 1 || repeats.count() > 0 || !Keywords.same(fields.get(0).field, "mvel")) {
      throw map.mistake(
          "takes one value or {mvel: \"...\"}, not another map. Quote it if it is text.");
    }
    YamlValue script = fields.get(0);
    if (isCutOffByComment(script, ENDS_IN_OPERATOR)) {
      throw script.cutOffByComment();
    }
    try {
      return Expression.parseScript(textWithoutLookalikes(script));
    } catch (KeyException e) {
      throw map.invalid(String.valueOf(e.getMessage()));
    }
  }

  private static boolean isCutOffByComment(YamlValue value, Pattern remainder) {
    return COMMENT_WITHOUT_SPACE.matcher(value.restOfLine()).matches()
        && remainder.matcher(value.written()).matches();
  }

  private static String textWithoutLookalikes(YamlValue value) {
    if (CURLY_QUOTED.matcher(value.written()).matches()) {
      throw value.mistake("is in curly quotes, which YAML reads as text. Type plain ones.");
    }
    refuseInvisibleEnds(value);
    return value.text();
  }

  /**
   * Text from a web page can end in a no-break space, which makes another lock that looks equal.
   */
  private static void refuseInvisibleEnds(YamlValue value) {
    Matcher invisible = INVISIBLE_AT_AN_END.matcher(value.written());
    if (value.isUnquoted() && invisible.find()) {
      throw value.mistake(
          String.format(
              "starts or ends with the invisible character U+%04X. Delete it, or put the value in"
                  + " quotes to keep it.",
              invisible.group().codePointAt(0)));
    }
  }

  private static Expression expression(String text, YamlValue value) {
    if (text.trim().isEmpty()) {
      throw value.mistake("is empty.");
    }
    try {
      return Expression.parse(text.trim());
    } catch (KeyException e) {
      throw value.invalid(String.valueOf(e.getMessage()));
    }
  }

  private static @Nullable Duration lease(YamlValue value) {
    Duration lease = value.is("auto") ? Duration.ZERO : value.as(AmountParser::duration);
    if (!lease.isZero() && lease.toMillis() < MIN_LEASE_MILLIS) {
      throw value.mistake("must be auto, or at least " + MIN_LEASE_MILLIS + "ms.");
    }
    return lease.isZero() ? null : lease;
  }

  private static MethodPattern method(YamlValue value) {
    // YAML cuts "com.acme.Inventory #reserve" at the #, and the rest looks like a valid method.
    if (isCutOffByComment(value, CLASS_NAME)) {
      throw value.invalid("Remove the space before the #, which makes the rest a comment.");
    }
    refuseInvisibleEnds(value);
    return value.as(MethodPattern::parse);
  }

  private static <T> List<T> list(
      YamlValue value, Function<YamlValue, T> reader, MistakeCollector mistakes) {
    List<T> items = new ArrayList<>();
    for (YamlValue item : value.items()) {
      mistakes.attempt(() -> items.add(reader.apply(item)));
    }
    return Collections.unmodifiableList(items);
  }

  /** A word, or an annotation's {@code "return: <expression>"}. */
  private static OnBusy onBusy(YamlValue value) {
    String text = value.text().trim();
    int colon = text.indexOf(':');
    if (colon >= 0) {
      return onBusy(text.substring(0, colon), text.substring(colon + 1).trim(), value);
    }
    if (value.is("throw") || value.is("skip")) {
      return value.is("throw") ? OnBusy.THROW : OnBusy.SKIP;
    }
    throw value.invalid(ON_BUSY_HELP + Spelling.hint(text, Arrays.asList("throw", "skip")));
  }

  private static OnBusy onBusy(Collection<YamlValue> fields, YamlValue map) {
    if (fields.size() != 1) {
      throw map.invalid(ON_BUSY_HELP);
    }
    YamlValue only = fields.iterator().next();
    if (!Keywords.same(only.field, "return")) {
      return onBusy(only.field, only.isBlank() ? "" : only.text().trim(), map);
    }
    if (only.isNull() && !only.written().isEmpty()) {
      return OnBusy.returning(Expression.parse("null"));
    }
    return OnBusy.returning(
        !only.isMap() && only.text().isEmpty() ? Expression.parse("''") : expression(only));
  }

  private static OnBusy onBusy(String word, String detail, YamlValue value) {
    if (Keywords.same(word, "return")) {
      return OnBusy.returning(expression(detail, value));
    }
    if (Keywords.same(word, "status")) {
      try {
        return OnBusy.answering(AmountParser.count(detail, 400, 599));
      } catch (IllegalArgumentException e) {
        throw value.invalid("The status " + e.getMessage());
      }
    }
    if (!Keywords.same(word, "throw")) {
      throw value.invalid(
          ON_BUSY_HELP + Spelling.hint(word, Arrays.asList("throw", "return", "status")));
    }
    if (!detail.matches("\\p{javaJavaIdentifierStart}[\\p{javaJavaIdentifierPart}.]*")) {
      throw value.invalid("'" + detail + "' is not the name of an exception class.");
    }
    return OnBusy.throwing(detail);
  }
}
