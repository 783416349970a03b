package dev.lockweave.monitoring;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import dev.lockweave.lock.WaitingCall;
import dev.lockweave.text.Printable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the waiting calls that a node's status lists, within a fixed size. */
final class PublishedWaiters {
  private static final int MAX_WAITERS = 200;
  private static final int MAX_WAITERS_PER_KEY = 10;
  private static final int MAX_HELD_KEYS = 16;
  private static final int MAX_BYTES = 64 << 10;

  private PublishedWaiters() {}

  /**
   * Lists one waiter of each key before a second of any, so that a hot key hides no other. Calls
   * that hold a lock come first, since only they can be part of a deadlock.
   *
   * @param waiters the longest wait first
   */
  static List<JsonObject> of(List<WaitingCall> waiters, Instant now) {
    Map<Boolean, List<WaitingCall>> byHoldsALock =
        waiters.stream()
            .collect(Collectors.partitioningBy(waiter -> waiter.heldKeys().findAny().isPresent()));
    Map<String, List<WaitingCall>> byKey = new LinkedHashMap<>();
    Stream.of(true, false)
        .flatMap(holdsALock -> Objects.requireNonNull(byHoldsALock.get(holdsALock)).stream())
        .forEachOrdered(
            waiter -> byKey.computeIfAbsent(waiter.key, key -> new ArrayList<>()).add(waiter));
    List<JsonObject> listed = new ArrayList<>();
    int bytes = 0;
    for (int position = 0; position < MAX_WAITERS_PER_KEY; position++) {
      for (List<WaitingCall> queue : byKey.values()) {
        if (position < queue.size()) {
          JsonObject json = json(queue.get(position), queue.size(), now);
          bytes += Printable.ascii(JsonWriter.string(json)).length() + 1;
          if (listed.size() == MAX_WAITERS || bytes > MAX_BYTES) {
            return listed;
          }
          listed.add(json);
        }
      }
    }
    return listed;
  }

  private static JsonObject json(WaitingCall waiter, int waitersForKey, Instant now) {
    List<String> held = waiter.heldKeys().limit(MAX_HELD_KEYS + 1).collect(Collectors.toList());
    return JsonObject.builder()
        .value("key", waiter.key)
        .value("rule", waiter.rule)
        .value("thread", waiter.thread)
        .value("since", now.minus(waiter.waited).toEpochMilli())
        .value("waitersForKey", waitersForKey)
        .array("holds", held.subList(0, Math.min(held.size(), MAX_HELD_KEYS)))
        .value("holdsMore", held.size() > MAX_HELD_KEYS)
        .done();
  }
}
