package dev.lockweave.text;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Makes text safe to store as UTF-8. */
public final class Utf8 {
  private Utf8() {}

  /**
   * Replaces half of a surrogate pair with a question mark. UTF-8 cannot encode it and encoders
   * differ, so a node would not recognise its own text when it reads it back.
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
