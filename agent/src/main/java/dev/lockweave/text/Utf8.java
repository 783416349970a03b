package dev.lockweave.text;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Text as a store keeps it. */
public final class Utf8 {
  private Utf8() {}

  /**
   * Writes half of a surrogate pair, which cutting a string short can leave, as a question mark.
   * UTF-8 has no form for it and encoders differ, so a node would not know its own text again.
   */
  public static String encodable(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return new String(text.getBytes(UTF_8), UTF_8);
      }
    }
    return text;
  }
}
