package dev.lockweave.cli;

import com.grack.nanojson.JsonObject;
import dev.lockweave.monitoring.fleet.Fleet;
import dev.lockweave.monitoring.fleet.LockDetails;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.StoreAdmin;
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
  int run(Settings settings, StoreAdmin admin, PrintWriter out) {
    List<LockDetails> all = new Fleet(admin).locks(settings);
    List<LockDetails> locks = all.stream().filter(this::isWanted).collect(Collectors.toList());
    if (json) {
      List<JsonObject> listed = locks.stream().map(LockDetails::json).collect(Collectors.toList());
      printJson(JsonObject.builder().array("locks", listed).done(), out);
    } else if (locks.isEmpty()) {
      out.println(all.isEmpty() ? "No locks are held." : "No held lock matches.");
    } else {
      table(locks).print(out);
    }
    return Cli.FINE;
  }

  private boolean isWanted(LockDetails held) {
    return (name == null || name.equals(held.rule))
        && (held.lock.key.contains(key) || Printable.text(held.lock.key).contains(key));
  }

  static TerminalTable table(List<LockDetails> locks) {
    TerminalTable table = new TerminalTable("KEY", "RULE", "HOST", "PID", "THREAD", "AGE", "TTL");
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
      held.stack.forEach(frame -> table.note("at " + frame));
    }
    return table;
  }
}
