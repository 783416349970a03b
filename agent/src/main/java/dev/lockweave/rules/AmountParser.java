package dev.lockweave.rules;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses durations and counts. Invalid text throws an {@link IllegalArgumentException}. */
public final class AmountParser {
  private static final Pattern DURATION =
      Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?)\\h*(ms|s|m|h|d|)");

  private AmountParser() {}

  static Duration duration(String text) {
    Duration duration = parseDuration(text.toLowerCase(Locale.ROOT));
    if (duration.isNegative() || duration.compareTo(Rule.FOREVER) > 0) {
      throw new IllegalArgumentException("'" + text + "' is not between 0 and 100 years.");
    }
    if (duration.toNanos() % 1_000_000 != 0) {
      throw new IllegalArgumentException("'" + text + "' is not a whole number of milliseconds.");
    }
    return duration;
  }

  public static Duration positiveDuration(String text) {
    Duration duration = duration(text);
    if (duration.isZero()) {
      throw new IllegalArgumentException("It must be longer than 0.");
    }
    return duration;
  }

  static Duration durationOrForever(String text) {
    return Keywords.same(text, "forever") ? Rule.FOREVER : duration(text);
  }

  static int count(String text, int min, int max) {
    long count = text.matches("\\d{1,10}") ? Long.parseLong(text) : -1;
    if (count < min || count > max) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a whole number from " + min + " to " + max + ".");
    }
    return (int) count;
  }

  private static Duration parseDuration(String text) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches()) {
      try {
        return Duration.parse(text);
      } catch (DateTimeParseException e) {
        throw new IllegalArgumentException(
            "'" + text + "' is not a duration, such as 500ms, 3s, 5m, 1h or 1d.", e);
      }
    }
    BigDecimal number = new BigDecimal(parts.group(1));
    if (parts.group(2).isEmpty() && number.signum() != 0) {
      throw new IllegalArgumentException(
          text + " needs a unit: write " + text + "ms or " + text + "s.");
    }
    BigDecimal nanos =
        number.multiply(BigDecimal.valueOf(millisIn(parts.group(2)))).movePointRight(6);
    return Duration.ofNanos(nanos.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
  }

  private static long millisIn(String unit) {
    switch (unit) {
      case "s":
        return 1000;
      case "m":
        return 60_000;
      case "h":
        return 3_600_000;
      case "d":
        return 86_400_000;
      default:
        return 1;
    }
  }
}
