package dev.lockweave.expression;

import dev.lockweave.key.KeyException;
import dev.lockweave.text.Utf8;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes the keys that a call must lock. Every failure is a {@link KeyException}. */
public interface KeyGenerator {
  /** Exactly one key; from {@link #each}, up to 10,000, distinct and sorted. */
  List<String> of(@Nullable Object self, @Nullable Object[] args);

  /** One key, {@code <prefix>:<part>:<part>...}. The prefix includes the lock's name. */
  static KeyGenerator parts(String prefix, List<Expression> parts, MethodSignature signature) {
    if (Expression.isExactKey(parts)) {
      Evaluator key = parts.get(0).bind(signature, text -> text);
      return (self, args) ->
          Collections.singletonList(Utf8.encodable(String.valueOf(key.evaluate(self, args))));
    }
    return new PartKeys(prefix, parts, signature);
  }

  /** {@code <prefix>:<value>} for each value of each expression. */
  static KeyGenerator each(String prefix, List<Expression> values, MethodSignature signature) {
    return new EachKeys(prefix, values, signature);
  }

  /**
   * {@code <prefix>:<digest>} of the method, the arguments' contents and the user, if one is set.
   */
  static KeyGenerator digest(String prefix, String methodName, MethodSignature signature) {
    return new DigestKeys(prefix, methodName, signature);
  }
}
