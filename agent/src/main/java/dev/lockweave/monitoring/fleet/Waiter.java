package dev.lockweave.monitoring.fleet;

import com.grack.nanojson.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A call that was waiting for a lock when its node last published its status. */
public final class Waiter {
  public final NodeStatus node;
  public final String key;
  public final String rule;
  public final String thread;

  /** By the clock of the waiter's node. */
  final Instant since;

  /** How many calls on that node wait for this key. The node lists only the first few. */
  final int waitersForKey;

  /** The keys that the call holds while it waits. */
  final List<String> heldKeys;

  /** Whether the call holds more keys than its node has listed. */
  final boolean holdsMoreKeys;

  Waiter(NodeStatus node, JsonObject fields) {
    this.node = node;
    this.key = fields.getString("key", "");
    this.rule = fields.getString("rule", "");
    this.thread = fields.getString("thread", "");
    this.since = Instant.ofEpochMilli(fields.getLong("since"));
    this.waitersForKey = fields.getInt("waitersForKey");
    this.heldKeys = NodeStatus.strings(fields, "holds");
    this.holdsMoreKeys = fields.getBoolean("holdsMore");
  }

  public Duration waited() {
    return LockDetails.timeSince(since);
  }

  /** Whether there was a moment at which both calls are known to have been waiting. */
  boolean overlaps(Waiter other) {
    return !since.isAfter(other.node.publishedAt) && !other.since.isAfter(node.publishedAt);
  }

  JsonObject json() {
    return JsonObject.builder()
        .value("rule", rule)
        .value("node", node.id)
        .value("host", node.host)
        .value("pid", node.pid)
        .value("thread", thread)
        .value("waitedMillis", waited().toMillis())
        .done();
  }

  @Override
  public String toString() {
    return "thread '" + thread + "' of " + node;
  }
}
