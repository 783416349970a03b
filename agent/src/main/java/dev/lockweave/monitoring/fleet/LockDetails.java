package dev.lockweave.monitoring.fleet;

import com.grack.nanojson.JsonObject;
import dev.lockweave.store.HolderInfo;
import dev.lockweave.store.StoredLock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A held lock, with all that is known of its holder and its waiters. */
public final class LockDetails {
  /** A foreign client's lock has no known age, and comes last. */
  public static final Comparator<LockDetails> OLDEST_FIRST =
      Comparator.comparing(held -> held.holder.map(info -> info.since).orElse(Instant.MAX));

  /** A node that has just started may take a lock before it publishes its first status. */
  private static final Duration FIRST_STATUS_GRACE = Duration.ofSeconds(5);

  public final StoredLock lock;

  /** Empty for a foreign client. */
  public final Optional<HolderInfo> holder;

  /** For a foreign client, the rule whose key it has; empty if there is none. */
  public final String rule;

  /** Empty for a foreign client. It is off by the difference between the two machines' clocks. */
  public final Optional<Duration> age;

  public final boolean pastWarnHold;

  /** Whether the holder's node has stopped publishing its status. */
  public final boolean nodeDead;

  /** Empty unless the hold is past {@code warn-hold} and still on its thread. */
  public final List<String> stack;

  /** Where the transaction came from that keeps a lock past {@code warn-hold}; else empty. */
  public final String openTransaction;

  /** The listed calls that wait for this key, the longest wait first. */
  public final List<Waiter> waiters;

  /** How many calls wait for this key, listed or not. */
  public final int waiterCount;

  LockDetails(
      StoredLock lock,
      Optional<HolderInfo> holder,
      String rule,
      Optional<NodeStatus> node,
      Optional<Duration> warnHold,
      List<Waiter> waiters) {
    this.lock = lock;
    this.holder = holder;
    this.rule = rule;
    this.age = holder.map(info -> timeSince(info.since));
    Optional<JsonObject> longHold = node.flatMap(status -> status.longHold(lock));
    this.pastWarnHold =
        lock.running && (longHold.isPresent() || warnHold.filter(this::isOlderThan).isPresent());
    this.nodeDead = lock.running && !node.isPresent() && isOlderThan(FIRST_STATUS_GRACE);
    this.stack = NodeStatus.strings(longHold.orElseGet(JsonObject::new), "stack");
    this.openTransaction = longHold.map(hold -> hold.getString("transaction", "")).orElse("");
    this.waiters = waiters;
    this.waiterCount = countWaiters(waiters);
  }

  /** Never negative, even if the other machine's clock is ahead. */
  static Duration timeSince(Instant start) {
    return Duration.ofMillis(Math.max(0, System.currentTimeMillis() - start.toEpochMilli()));
  }

  /** Each of a node's listed waiters carries that node's total for the key. */
  static int countWaiters(List<Waiter> waitersForOneKey) {
    return waitersForOneKey.stream()
        .collect(Collectors.toMap(each -> each.node, each -> each.waitersForKey, Math::max))
        .values()
        .stream()
        .reduce(0, Integer::sum);
  }

  private boolean isOlderThan(Duration limit) {
    return age.isPresent() && age.get().compareTo(limit) > 0;
  }

  public JsonObject json() {
    JsonObject json = new JsonObject();
    json.put("key", lock.key);
    json.put("rule", rule.isEmpty() ? null : rule);
    json.put("foreign", !holder.isPresent());
    json.put("node", holder.map(info -> info.node).orElse(null));
    json.put("host", holder.map(info -> info.host).orElse(null));
    json.put("pid", holder.map(info -> info.pid).orElse(null));
    json.put("thread", holder.map(info -> info.thread).orElse(null));
    json.put("ageMillis", age.map(Duration::toMillis).orElse(null));
    json.put("ttlMillis", lock.ttlMillis < 0 ? null : lock.ttlMillis);
    json.put("running", lock.running);
    json.put("holder", lock.holder);
    json.put("stack", stack);
    json.put("openTransaction", openTransaction.isEmpty() ? null : openTransaction);
    json.put("pastWarnHold", pastWarnHold);
    json.put("nodeDead", nodeDead);
    json.put("waiting", waiterCount);
    json.put("waiters", waiters.stream().map(Waiter::json).collect(Collectors.toList()));
    return json;
  }
}
