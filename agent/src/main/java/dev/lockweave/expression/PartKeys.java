package dev.lockweave.expression;

import dev.lockweave.key.KeyText;
import dev.lockweave.text.Sha256;
import dev.lockweave.text.Utf8;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One key, joined from the values of a rule's {@code key}. */
final class PartKeys implements KeyGenerator {
  private static final int LONGEST_PART = 1024;

  private final String stem;
  private final Evaluator[] parts;

  PartKeys(String stem, List<Expression> expressions, MethodSignature signature) {
    boolean several = expressions.size() > 1;
    this.stem = stem;
    this.parts =
        expressions.stream()
            .map(each -> each.bind(signature, value -> part(value, each.text, several)))
            .toArray(Evaluator[]::new);
  }

  static String part(@Nullable Object value, String source, boolean oneOfSeveral) {
    String text = Utf8.encodable(KeyText.of(value, source));
    if (text.length() > LONGEST_PART) {
      return Sha256.of(text);
    }
    return oneOfSeveral ? KeyText.escape(text, "%:") : text;
  }

  @Override
  public List<String> of(@Nullable Object self, @Nullable Object[] args) {
    StringBuilder key = new StringBuilder(stem.length() + 48).append(stem);
    for (Evaluator part : parts) {
      key.append(':').append(part.of(self, args));
    }
    return Collections.singletonList(key.toString());
  }
}
