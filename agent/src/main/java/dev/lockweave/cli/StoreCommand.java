package dev.lockweave.cli;

import dev.lockweave.agent.StoreFactory;
import dev.lockweave.host.Log;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that works on the store which the rules name. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
abstract class StoreCommand implements Callable<Integer> {
  @Mixin RulesOption rules;
  @Spec CommandSpec spec;

  abstract int run(Settings settings, StoreAdmin admin, PrintWriter out)
      throws IOException, InterruptedException;

  @Override
  public final Integer call() throws IOException, InterruptedException {
    Settings settings = rules.settings();
    if (settings.store.kind == StoreSettings.StoreKind.LOCAL) {
      throw new CommandException(
          "With 'store: local' each JVM keeps its locks to itself, where no command can see them.");
    }
    // The store's warnings are meant for a node's log. A command says what failed by itself.
    Log.level(Log.Level.ERROR);
    PrintWriter out = spec.commandLine().getOut();
    try (LockStore store = StoreFactory.open(settings.store)) {
      store.warmedUp().join();
      return run(settings, store.admin(), out);
    } finally {
      out.flush();
    }
  }
}
