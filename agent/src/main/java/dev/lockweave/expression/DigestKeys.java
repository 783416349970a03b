package dev.lockweave.expression;

import dev.lockweave.key.ContentDigest;
import dev.lockweave.key.KeyException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The key of a {@code dedupe} rule that has no {@code key}. */
final class DigestKeys implements KeyGenerator {
  static final String NO_CONTENT_MESSAGE =
      "every argument is a request, a response, a callback or the like, so nothing tells one call"
          + " from another. Give the rule a 'key'";

  private final String prefix;
  private final String methodName;
  private final @Nullable Evaluator user;

  DigestKeys(String prefix, String methodName, MethodSignature signature) {
    this.prefix = prefix;
    this.methodName = methodName;
    this.user = signature.user == null ? null : UserNode.CURRENT.bind(signature, UserNode::text);
  }

  @Override
  public List<String> of(@Nullable Object self, @Nullable Object[] args) {
    ContentDigest digest = new ContentDigest();
    digest.add(methodName);
    digest.add(user == null ? null : user.evaluate(self, args));
    boolean content = args.length == 0;
    try {
      for (Object argument : args) {
        content |= digest.add(argument);
      }
    } catch (RuntimeException | LinkageError e) {
      throw KeyException.in("the digest of the arguments", e);
    }
    if (!content) {
      throw new KeyException(NO_CONTENT_MESSAGE);
    }
    return Collections.singletonList(prefix + ':' + digest.hex());
  }
}
