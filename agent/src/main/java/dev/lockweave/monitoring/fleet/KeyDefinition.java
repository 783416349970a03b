package dev.lockweave.monitoring.fleet;

import com.grack.nanojson.JsonObject;
import dev.lockweave.expression.CanonicalKey;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** How a rule turns a call into a lock: all that two nodes must share to exclude each other. */
public final class KeyDefinition {
  final String stem;
  final String type;

  /** An adopted key, which follows its stem with no colon and no escaping. */
  private final boolean exact;

  final int permits;
  private final List<String> key;
  private final List<String> each;
  private final boolean digest;
  private final String user;

  KeyDefinition(JsonObject rule, String user) {
    this.stem = rule.getString("stem", "");
    this.type = rule.getString("type", "");
    this.exact = rule.getBoolean("exact");
    this.permits = rule.getInt("permits", 1);
    this.key = NodeStatus.strings(rule, "key");
    this.each = NodeStatus.strings(rule, "each");
    this.digest = rule.getBoolean("digest");
    this.user = user;
  }

  /** What each of the rule's keys starts with, once a colon is added to the key. */
  String start() {
    return exact ? stem : stem + ":";
  }

  /** How many parts follow the stem. */
  int parts() {
    return digest || !each.isEmpty() ? 1 : key.size();
  }

  /** Whether both take the same kind of lock on keys of the same form. */
  boolean resembles(KeyDefinition other) {
    return stem.equals(other.stem)
        && kind().equals(other.kind())
        && parts() == other.parts()
        && digest == other.digest;
  }

  /** These three admit one holder each, and keep each other out. */
  private String kind() {
    return type.equals("fair") || type.equals("write") ? "exclusive" : typeAndPermits();
  }

  private String typeAndPermits() {
    return type.equals("semaphore") ? "semaphore of " + permits : type;
  }

  /** What goes into the key, whatever the spelling. */
  String values(List<String> argumentNames) {
    return CanonicalKey.of(key, each, digest, user, argumentNames);
  }

  /** Such as {@code lockweave:stock:<sku>}. */
  String template() {
    if (exact) {
      return stem + String.join("", key);
    }
    if (digest) {
      return stem + ":<digest of the arguments>";
    }
    return each.isEmpty()
        ? stem + key.stream().map(part -> ":<" + part + ">").collect(Collectors.joining())
        : stem + ":<each of " + String.join(", ", each) + ">";
  }

  @Override
  public String toString() {
    boolean perUser = !user.isEmpty() && values(Collections.emptyList()).contains("user(");
    return template() + " (" + typeAndPermits() + (perUser ? ", user is " + user : "") + ")";
  }
}
