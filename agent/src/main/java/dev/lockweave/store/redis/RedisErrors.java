package dev.lockweave.store.redis;

import java.util.Objects;
import java.util.regex.Pattern;
import org.redisson.client.RedisBusyException;
import org.redisson.client.RedisConnectionException;
import org.redisson.client.RedisException;
import org.redisson.client.RedisLoadingException;
import org.redisson.client.RedisNoScriptException;
import org.redisson.client.RedisNodeNotFoundException;
import org.redisson.client.RedisOutOfMemoryException;
import org.redisson.client.RedisRedirectException;
import org.redisson.client.RedisTimeoutException;
import org.redisson.client.RedisTryAgainException;

/** What Redisson's exceptions and Redis's error replies mean to the store. */
final class RedisErrors {
  private static final Pattern NO_WRITES =
      Pattern.compile("\\b(OOM|MISCONF|NOREPLICAS|CLUSTERDOWN|READONLY|cluster is down)\\b");

  private static final Pattern DENIED = Pattern.compile("NOPERM|ACL failure|can't access");

  private RedisErrors() {}

  /** The root cause, without the dump of channel and command that Redisson appends. */
  static String describe(Throwable failure) {
    Throwable root = rootCause(failure);
    String message = Objects.toString(root.getMessage(), root.getClass().getSimpleName());
    String code = root instanceof RedisOutOfMemoryException ? "OOM " : "";
    return code
        + message.replaceFirst("(?s)[.,]* (channel:|for command:|for \\(|Increase ').*", "");
  }

  static boolean isMissingScript(Throwable failure) {
    return rootCause(failure) instanceof RedisNoScriptException
        || describe(failure).contains("NOSCRIPT");
  }

  /** Whether the key is between two masters, so that the script did not run and soon may. */
  static boolean isKeyOnTheMove(Throwable failure) {
    Throwable root = rootCause(failure);
    return root instanceof RedisTryAgainException
        || root instanceof RedisNodeNotFoundException
        || root instanceof RedisRedirectException
        || describe(failure).startsWith("MOVED");
  }

  /** Whether the connection failed, as against the server answering with an error. */
  static boolean isUnanswered(Throwable failure) {
    Throwable root = rootCause(failure);
    return root instanceof RedisConnectionException
        || root instanceof RedisTimeoutException
        || !(root instanceof RedisException);
  }

  /** Whether the server answered with an error that says nothing about the command itself. */
  static boolean isTemporary(Throwable failure) {
    Throwable root = rootCause(failure);
    return root instanceof RedisLoadingException
        || root instanceof RedisBusyException
        || refusesWrites(describe(failure));
  }

  /** Whether the user lacks an access right. Redis words that differently inside a script. */
  static boolean isDenied(String error) {
    return DENIED.matcher(error).find();
  }

  /** Whether the error means that the server grants no lock on any key. */
  static boolean refusesWrites(String error) {
    return NO_WRITES.matcher(error).find();
  }

  private static Throwable rootCause(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return root;
  }
}
