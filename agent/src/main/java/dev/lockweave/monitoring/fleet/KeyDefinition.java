package dev.lockweave.monitoring.fleet;

import com.grack.nanojson.JsonObject;
import dev.lockweave.expression.CanonicalKey;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** How a rule turns a call into a lock: all that two nodes must share to exclude each other. */
public final class KeyDefinition {
  /** The text with which every key of the rule starts. */
  final String prefix;

  final String type;

  /** Whether it is an exact-key, which follows its prefix with no colon and no escaping. */
  private final boolean exact;

  final int permits;
  private final List<String> key;
  private final List<String> each;
  private final boolean digest;
  private final String user;

  KeyDefinition(JsonObject rule, String user) {
    this.prefix = rule.getString("stem", "");
    this.type = rule.getString("type", "");
    this.exact = rule.getBoolean("exact");
    this.permits = rule.getInt("permits", 1);
    this.key = NodeStatus.strings(rule, "key");
    this.each = NodeStatus.strings(rule, "each");
    this.digest = rule.getBoolean("digest");
    this.user = user;
  }

  String prefixWithSeparator() {
    return exact ? prefix : prefix + ":";
  }

  /** How many parts follow the prefix. */
  int partCount() {
    return digest || !each.isEmpty() ? 1 : key.size();
  }

  /** Whether both take the same kind of lock on keys of the same form. */
  boolean hasSameShape(KeyDefinition other) {
    return prefix.equals(other.prefix)
        && exclusionKind().equals(other.exclusionKind())
        && partCount() == other.partCount()
        && digest == other.digest;
  }

  /** Exclusive, fair and write locks each admit one holder, and exclude each other. */
  private String exclusionKind() {
    return type.equals("fair") || type.equals("write") ? "exclusive" : typeAndPermits();
  }

  private String typeAndPermits() {
    return type.equals("semaphore") ? "semaphore of " + permits : type;
  }

  /** The same text for any two ways of writing the same key. */
  String canonicalKey(List<String> argumentNames) {
    return exact
        ? CanonicalKey.ofExactKey(String.join("", key), user)
        : CanonicalKey.of(key, each, digest, user, argumentNames);
  }

  /** Such as {@code lockweave:stock:<sku>}. */
  String template() {
    if (exact) {
      return prefix + String.join("", key);
    }
    if (digest) {
      return prefix + ":<digest of the arguments>";
    }
    return each.isEmpty()
        ? prefix + key.stream().map(part -> ":<" + part + ">").collect(Collectors.joining())
        : prefix + ":<each of " + String.join(", ", each) + ">";
  }

  @Override
  public String toString() {
    boolean perUser = !user.isEmpty() && canonicalKey(Collections.emptyList()).contains("user(");
    return template() + " (" + typeAndPermits() + (perUser ? ", user is " + user : "") + ")";
  }
}
