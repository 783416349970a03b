package dev.lockweave.cli;

import dev.lockweave.report.fleet.Fleet;
import dev.lockweave.report.fleet.Holding;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.Registry;
import dev.lockweave.text.Json;
import dev.lockweave.text.Printable;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "locks", description = "List the held locks and their holders, the oldest first.")
final class LocksCommand extends StoreCommand {
  @Option(names = "--name", paramLabel = "NAME", description = "Only the locks of this rule.")
  @Nullable String name;

  @Option(names = "--key", paramLabel = "TEXT", description = "Only the keys that contain this.")
  String key = "";

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  int run(Settings settings, Registry registry, PrintWriter out) {
    List<Holding> all = new Fleet(registry).locks(settings);
    List<Holding> locks = all.stream().filter(this::isWanted).collect(Collectors.toList());
    if (json) {
      out.println(
          Json.of(
              Json.object(
                  "locks", locks.stream().map(Holding::json).collect(Collectors.toList()))));
    } else if (locks.isEmpty()) {
      out.println(all.isEmpty() ? "No locks are held." : "No held lock matches.");
    } else {
      table(locks).print(out);
    }
    return Cli.FINE;
  }

  private boolean isWanted(Holding held) {
    return (name == null || name.equals(held.rule))
        && (held.lock.key.contains(key) || Printable.text(held.lock.key).contains(key));
  }

  static Table table(List<Holding> locks) {
    Table table = new Table("KEY", "RULE", "HOST", "PID", "THREAD", "AGE", "TTL");
    for (Holding held : locks) {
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
      held.stack.forEach(frame -> table.note("at " + frame));
    }
    return table;
  }
}
