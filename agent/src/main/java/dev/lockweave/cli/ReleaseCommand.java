package dev.lockweave.cli;

import com.grack.nanojson.JsonObject;
import dev.lockweave.monitoring.fleet.LockDetails;
import dev.lockweave.monitoring.fleet.LockListing;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.HolderInfo;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.text.Printable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "release",
    description =
        "Free a stuck lock, only if the holder shown still holds it. Its call is not stopped.")
final class ReleaseCommand extends StoreCommand {
  @Parameters(paramLabel = "KEY", description = "The whole key, as 'locks' prints it.")
  String key = "";

  @Option(
      names = "--holder",
      paramLabel = "TEXT",
      description = "Only this holder, as 'locks --json' gives it.")
  @Nullable String holder;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  boolean yes;

  @Mixin final JsonOption json = new JsonOption();

  private final BufferedReader answers =
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

  @Override
  int run(Settings settings, StoreAdmin admin, PrintWriter out) throws IOException {
    PrintWriter messages = json.isSet ? spec.commandLine().getErr() : out;
    List<Object> report = new ArrayList<>();
    boolean allReleased = true;
    for (LockDetails held : holders(settings, admin)) {
      LocksCommand.table(Collections.singletonList(held)).print(messages);
      boolean confirmed = yes || confirms(messages);
      boolean released = confirmed && admin.evict(held.lock);
      String who = HolderInfo.describe(held.lock.holder);
      messages.println(
          Printable.text(
              released
                  ? "Released " + held.lock.key + " from " + who + "."
                  : confirmed
                      ? "Not released: " + who + " no longer holds it."
                      : "Not released. Answer y, or pass --yes."));
      JsonObject entry = held.json();
      entry.put("released", released);
      report.add(entry);
      allReleased &= released;
    }
    messages.flush();
    if (json.isSet) {
      JsonOption.print(JsonObject.builder().array("locks", report).done(), out);
    }
    return allReleased ? Cli.FINE : Cli.PROBLEM;
  }

  /** Looks only at keys that 'locks' shows, so that a typo cannot delete the application's data. */
  private List<LockDetails> holders(Settings settings, StoreAdmin admin) {
    List<LockDetails> found =
        new ArrayList<>(
            new LockListing(
                    admin,
                    settings,
                    stored -> key.equals(stored) || key.equals(Printable.text(stored)))
                .locks);
    // A key may itself contain what looks like another key's escaped form.
    if (found.stream().anyMatch(held -> held.lock.key.equals(key))) {
      found.removeIf(held -> !held.lock.key.equals(key));
    }
    if (found.isEmpty()) {
      throw new CommandException(
          Printable.text("Nobody holds " + key + ". 'locks' lists the keys in full."));
    }
    found.removeIf(held -> holder != null && !holder.equals(held.lock.holder));
    if (found.isEmpty()) {
      throw new CommandException(
          Printable.text("Not released: " + key + " has another holder now."));
    }
    return found;
  }

  private boolean confirms(PrintWriter messages) throws IOException {
    messages.println(
        "If that call is still running, the next may overlap it. Release the lock? [y/N]");
    messages.flush();
    String answer = answers.readLine();
    return answer != null && answer.trim().matches("(?i)y(es)?");
  }
}
