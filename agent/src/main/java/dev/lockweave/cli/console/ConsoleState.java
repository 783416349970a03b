package dev.lockweave.cli.console;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.grack.nanojson.JsonObject;
import dev.lockweave.metrics.DurationHistogram;
import dev.lockweave.monitoring.fleet.DeadlockCycle;
import dev.lockweave.monitoring.fleet.LockDetails;
import dev.lockweave.monitoring.fleet.LockListing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One full read of the store, from which the page's requests and searches are answered. */
final class ConsoleState {
  private final JsonObject summary;
  private final long readAtNanos;

  private final Comparator<LockDetails> troubleFirst;

  /** Those in trouble first, then the oldest. */
  private final List<LockDetails> locks;

  ConsoleState(LockListing listing, long readAtNanos) {
    this.readAtNanos = readAtNanos;
    Set<String> deadlocked =
        listing.deadlocks.stream()
            .flatMap(cycle -> cycle.waiters.stream())
            .map(waiter -> waiter.key)
            .collect(toSet());
    troubleFirst =
        Comparator.comparing((LockDetails held) -> !deadlocked.contains(held.lock.key))
            .thenComparing(held -> held.waiters.isEmpty())
            .thenComparing(held -> !held.nodeDead)
            .thenComparing(held -> !held.pastWarnHold)
            .thenComparing(LockDetails.OLDEST_FIRST);
    locks = listing.locks.stream().sorted(troubleFirst).collect(toList());
    long running = locks.stream().filter(held -> held.lock.running).count();
    summary = listing.fleet.json();
    summary.put("bounds", DurationHistogram.bounds());
    summary.put("held", running);
    summary.put("windows", locks.size() - running);
    summary.put("deadlocks", listing.deadlocks.stream().map(DeadlockCycle::json).toArray());
    summary.put("unlistedWaiters", listing.unlistedWaiters);
  }

  /** Takes the keys that match the search from {@code newer}, if they have been read again. */
  JsonObject json(String search, @Nullable KeySearch newer, int limit) {
    String lowerCase = search.toLowerCase(Locale.ROOT);
    // The windows of calls that have ended are many and harmless, so only a search lists them.
    List<LockDetails> matches =
        locks.stream()
            .filter(held -> search.isEmpty() ? held.lock.running : matches(held, lowerCase))
            .collect(toCollection(ArrayList::new));
    if (newer != null) {
      matches.removeIf(held -> newer.covers(held.lock.key));
      matches.addAll(newer.locks);
      matches.sort(troubleFirst);
    }
    JsonObject json = new JsonObject(summary);
    json.put("ageMillis", NANOSECONDS.toMillis(System.nanoTime() - readAtNanos));
    json.put("matches", matches.size());
    json.put("locks", matches.stream().limit(limit).map(LockDetails::json).toArray());
    return json;
  }

  private static boolean matches(LockDetails held, String lowerCase) {
    return Stream.of(
            held.lock.key,
            held.rule,
            held.holder.map(holder -> holder.host).orElse(""),
            held.holder.map(holder -> holder.thread).orElse(""))
        .anyMatch(text -> KeySearch.contains(text, lowerCase));
  }
}
