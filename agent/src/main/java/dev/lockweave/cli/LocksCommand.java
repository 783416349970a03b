package dev.lockweave.cli;

import com.grack.nanojson.JsonObject;
import dev.lockweave.monitoring.fleet.DeadlockCycle;
import dev.lockweave.monitoring.fleet.LockDetails;
import dev.lockweave.monitoring.fleet.LockListing;
import dev.lockweave.monitoring.fleet.Waiter;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.text.Printable;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "locks",
    description = "List the held locks with their holders and waiters, the oldest first.")
final class LocksCommand extends StoreCommand {
  @Option(names = "--name", paramLabel = "NAME", description = "Only the locks of this rule.")
  @Nullable String name;

  @Option(names = "--key", paramLabel = "TEXT", description = "Only the keys that contain this.")
  String key = "";

  @Mixin final JsonOption json = new JsonOption();

  @Override
  int run(Settings settings, StoreAdmin admin, PrintWriter out) {
    LockListing listing = new LockListing(admin, settings, this::isWantedKey);
    List<LockDetails> locks =
        listing.locks.stream()
            .filter(held -> name == null || name.equals(held.rule))
            .collect(Collectors.toList());
    Set<String> keys = locks.stream().map(held -> held.lock.key).collect(Collectors.toSet());
    List<DeadlockCycle> deadlocks =
        listing.deadlocks.stream()
            .filter(cycle -> cycle.waiters.stream().anyMatch(waiter -> keys.contains(waiter.key)))
            .collect(Collectors.toList());
    if (json.isSet) {
      JsonObject report = new JsonObject();
      report.put("locks", locks.stream().map(LockDetails::json).toArray());
      report.put("deadlocks", deadlocks.stream().map(DeadlockCycle::json).toArray());
      report.put("unlistedWaiters", listing.unlistedWaiters);
      JsonOption.print(report, out);
    } else if (locks.isEmpty()) {
      out.println(name == null && key.isEmpty() ? "No locks are held." : "No held lock matches.");
    } else {
      table(locks).print(out);
      if (listing.unlistedWaiters > 0) {
        out.println(
            listing.unlistedWaiters + " more waiting, for keys that their nodes do not list.");
      }
      deadlocks.forEach(cycle -> print(cycle, out));
    }
    return Cli.FINE;
  }

  private static void print(DeadlockCycle cycle, PrintWriter out) {
    out.println();
    out.println("Deadlock cycle:");
    cycle.steps().forEach(step -> out.println("    " + Printable.text(step)));
    out.println(DeadlockCycle.ADVICE);
  }

  private boolean isWantedKey(String stored) {
    return stored.contains(key) || Printable.text(stored).contains(key);
  }

  static TerminalTable table(List<LockDetails> locks) {
    TerminalTable table = new TerminalTable("KEY", "RULE", "HOST", "PID", "THREAD", "AGE", "TTL");
    Set<String> keysShown = new HashSet<>();
    for (LockDetails held : locks) {
      long ttl = held.lock.ttlMillis;
      table.row(
          held.lock.key,
          held.rule.isEmpty() ? "-" : held.rule,
          held.holder.map(holder -> holder.host).orElse("foreign"),
          held.holder.map(holder -> holder.pid).orElse("-"),
          held.holder.map(holder -> holder.thread).orElse(held.lock.holder),
          held.age.map(Printable::duration).orElse("-"),
          (ttl < 0 ? "none" : Printable.duration(Duration.ofMillis(ttl)))
              + (held.lock.running ? "" : " (window only)"));
      // Readers and permits put one key on several rows, which share the same waiters.
      if (keysShown.add(held.lock.key)) {
        noteWaiters(held, table);
      }
      noteHolder(held, table);
    }
    return table;
  }

  private static void noteWaiters(LockDetails held, TerminalTable table) {
    for (Waiter waiter : held.waiters) {
      table.note("waiting " + Printable.duration(waiter.waited()) + ": " + waiter);
    }
    if (held.waiterCount > held.waiters.size()) {
      table.note("and " + (held.waiterCount - held.waiters.size()) + " more waiting");
    }
  }

  private static void noteHolder(LockDetails held, TerminalTable table) {
    if (held.nodeDead) {
      table.note("dead node: it has stopped publishing its status");
    }
    if (held.pastWarnHold) {
      table.note("held past warn-hold");
    }
    if (!held.openTransaction.isEmpty()) {
      table.note("kept by " + held.openTransaction);
    }
    held.stack.forEach(frame -> table.note("at " + frame));
  }
}
