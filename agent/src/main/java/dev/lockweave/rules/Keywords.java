package dev.lockweave.rules;

import dev.lockweave.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The spelling of field names, and of words such as {@code exclusive}. */
final class Keywords {
  private Keywords() {}

  /** How the manual spells a constant. */
  static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Maps {@code onBusy}, {@code ON_BUSY} and {@code on-busy} to the same text. */
  static String normalize(String word) {
    return word.trim().toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
  }

  static boolean same(String one, String other) {
    return normalize(one).equals(normalize(other));
  }

  /** The one of {@code words} that is meant, however it is spelt; null if there is none. */
  static @Nullable String find(String written, List<String> words) {
    if (words.contains(written)) {
      return written;
    }
    for (String word : words) {
      if (same(written, word)) {
        return word;
      }
    }
    return null;
  }

  static <E extends Enum<E>> E oneOf(E[] constants, YamlValue value) {
    String word = value.text().trim();
    List<String> words = new ArrayList<>();
    for (E constant : constants) {
      if (same(word, constant.name())) {
        return constant;
      }
      words.add(of(constant));
    }
    throw value.mistake(
        "is '"
            + word
            + "', not one of "
            + String.join(", ", words)
            + "."
            + Spelling.hint(word, words));
  }
}
