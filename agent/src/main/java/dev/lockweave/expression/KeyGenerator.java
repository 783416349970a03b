package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import dev.lockweave.text.Utf8;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys that a call must hold. Every failure is a {@link KeyException}. */
public interface KeyGenerator {
  /** Exactly one key; from {@link #each}, up to 10,000, distinct and sorted. */
  List<String> of(@Nullable Object self, @Nullable Object[] args);

  /** {@code <stem>:<part>:<part>...}, where the stem is the prefix and the lock's name. */
  static KeyGenerator parts(String stem, List<Expression> parts, MethodSignature signature) {
    if (Expression.isExactKey(parts)) {
      Evaluator key = parts.get(0).bind(signature, text -> text);
      return (self, args) ->
          Collections.singletonList(Utf8.encodable(String.valueOf(key.of(self, args))));
    }
    return new PartKeys(stem, parts, signature);
  }

  /** {@code <stem>:<value>} for each value of each expression. */
  static KeyGenerator each(String stem, List<Expression> values, MethodSignature signature) {
    return new EachKeys(stem, values, signature);
  }

  /** {@code <stem>:<digest>} of the method, the arguments' contents and the user, if one is set. */
  static KeyGenerator digest(String stem, String methodName, MethodSignature signature) {
    return new DigestKeys(stem, methodName, signature);
  }
}
