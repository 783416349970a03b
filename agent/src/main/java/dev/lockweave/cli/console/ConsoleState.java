package dev.lockweave.cli.console;

import static java.util.stream.Collectors.toList;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import dev.lockweave.metrics.DurationHistogram;
import dev.lockweave.monitoring.fleet.Fleet;
import dev.lockweave.monitoring.fleet.LockDetails;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreException;
import dev.lockweave.text.Printable;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What the page shows, as JSON. The store is read only while a page is open, and once for all. */
final class ConsoleState {
  private static final int MOST_LOCKS = 200;
  private static final long SHORTEST_REST = TimeUnit.SECONDS.toNanos(1);

  /** Finding the locks walks all of a Redis's keys, which must take a small share of its time. */
  private static final int REST_PER_WORK = 10;

  private final Settings settings;
  private final StoreAdmin admin;
  private String json = "";
  private long lastWork;
  private long staleAt = System.nanoTime();

  ConsoleState(Settings settings, StoreAdmin admin) {
    this.settings = settings;
    this.admin = admin;
  }

  synchronized String json() {
    long start = System.nanoTime();
    if (start - staleAt >= 0) {
      long rest = SHORTEST_REST;
      try {
        json = Printable.ascii(JsonWriter.string(read()));
        // One slow read alone is a warm-up or a hiccup, and must not leave the page stale.
        long work = System.nanoTime() - start;
        rest = Math.max(rest, REST_PER_WORK * Math.min(work, lastWork));
        lastWork = work;
      } catch (StoreException outage) {
        json = JsonWriter.string().object().value("outage", outage.getMessage()).end().done();
      }
      staleAt = System.nanoTime() + rest;
    }
    return json;
  }

  private JsonObject read() {
    Fleet fleet = new Fleet(admin);
    List<LockDetails> locks = fleet.locks(settings);
    // A window that outlasts its call is no news beside a call that is stuck.
    List<LockDetails> running = locks.stream().filter(held -> held.lock.running).collect(toList());
    JsonObject state = fleet.json();
    state.put("readAt", System.currentTimeMillis());
    state.put("bounds", Arrays.stream(DurationHistogram.bounds()).boxed().collect(toList()));
    state.put("held", running.size());
    state.put("windows", locks.size() - running.size());
    state.put("locks", running.stream().limit(MOST_LOCKS).map(LockDetails::json).collect(toList()));
    return state;
  }
}
