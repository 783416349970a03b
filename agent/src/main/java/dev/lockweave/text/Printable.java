package dev.lockweave.text;

import java.time.Duration;
import java.util.Locale;

/** Values as they are shown in a log or a terminal. */
public final class Printable {
  private Printable() {}

  /** Escapes what could forge a log line, steer a terminal or reverse the text around it. */
  public static String text(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean separatorOrBidi = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
      if (Character.isISOControl(c) || separatorOrBidi) {
        shown.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }

  /**
   * Escapes every character outside ASCII, so that a report is right in any terminal's encoding.
   * JSON stays valid, because it has such characters only inside strings.
   */
  public static String ascii(String text) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > '~') {
        escaped.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }

  /** A duration, rounded to what a person reads: {@code 250ms}, {@code 3.2s}, {@code 5m10s}. */
  public static String duration(Duration duration) {
    long millis = duration.toMillis();
    long seconds = millis / 1000;
    if (seconds == 0) {
      return millis + "ms";
    }
    if (seconds < 60) {
      long tenths = millis % 1000 / 100;
      return seconds + (tenths == 0 ? "s" : "." + tenths + "s");
    }
    return seconds < 3600 ? pair(seconds, "m", "s") : pair(seconds / 60, "h", "m");
  }

  private static String pair(long count, String sixties, String ones) {
    return count / 60 + sixties + (count % 60 == 0 ? "" : count % 60 + ones);
  }
}
