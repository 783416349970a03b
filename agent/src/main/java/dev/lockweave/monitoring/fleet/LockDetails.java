package dev.lockweave.monitoring.fleet;

import com.grack.nanojson.JsonObject;
import dev.lockweave.store.HolderInfo;
import dev.lockweave.store.StoredLock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A held lock, with all that is known of its holder. */
public final class LockDetails {
  public final StoredLock lock;

  /** Empty for a foreign client. */
  public final Optional<HolderInfo> holder;

  /** For a foreign client, the rule whose key it has; empty if there is none. */
  public final String rule;

  /**
   * Empty for a foreign client. It is off by the difference between the holder's clock and ours.
   */
  public final Optional<Duration> age;

  /** Empty unless the hold is past {@code warn-hold}. */
  public final List<String> stack;

  LockDetails(StoredLock lock, Optional<HolderInfo> holder, String rule, List<String> stack) {
    Instant now = Instant.now();
    this.lock = lock;
    this.holder = holder;
    this.rule = rule;
    this.age =
        holder.map(h -> h.since.isAfter(now) ? Duration.ZERO : Duration.between(h.since, now));
    this.stack = stack;
  }

  public JsonObject json() {
    JsonObject json = new JsonObject();
    json.put("key", lock.key);
    json.put("rule", rule.isEmpty() ? null : rule);
    json.put("foreign", !holder.isPresent());
    json.put("node", holder.map(h -> h.node).orElse(null));
    json.put("host", holder.map(h -> h.host).orElse(null));
    json.put("pid", holder.map(h -> h.pid).orElse(null));
    json.put("thread", holder.map(h -> h.thread).orElse(null));
    json.put("ageMillis", age.map(Duration::toMillis).orElse(null));
    json.put("ttlMillis", lock.ttlMillis < 0 ? null : lock.ttlMillis);
    json.put("running", lock.running);
    json.put("holder", lock.holder);
    json.put("stack", stack);
    return json;
  }
}
