package dev.lockweave.expression;

import dev.lockweave.key.KeyText;
import dev.lockweave.text.Sha256;
import dev.lockweave.text.Utf8;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One key, joined from the values of a rule's {@code key}. */
final class PartKeys implements KeyGenerator {
  private static final int MAX_PART_LENGTH = 1024;

  private final String prefix;
  private final Evaluator[] parts;

  PartKeys(String prefix, List<Expression> expressions, MethodSignature signature) {
    boolean several = expressions.size() > 1;
    this.prefix = prefix;
    this.parts =
        expressions.stream()
            .map(each -> each.bind(signature, value -> part(value, each.text, several)))
            .toArray(Evaluator[]::new);
  }

  static String part(@Nullable Object value, String source, boolean oneOfSeveral) {
    String text = Utf8.encodable(KeyText.of(value, source));
    if (text.length() > MAX_PART_LENGTH) {
      return Sha256.of(text);
    }
    return oneOfSeveral ? KeyText.escape(text, "%:") : text;
  }

  @Override
  public List<String> of(@Nullable Object self, @Nullable Object[] args) {
    StringBuilder key = new StringBuilder(prefix.length() + 48).append(prefix);
    for (Evaluator part : parts) {
      key.append(':').append(part.evaluate(self, args));
    }
    return Collections.singletonList(key.toString());
  }
}
