package dev.lockweave.cli;

import dev.lockweave.cli.console.ConsoleServer;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.StoreAdmin;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(
    name = "console",
    description = "Serve a read-only web page of the nodes, rules and locks.")
final class ConsoleCommand extends StoreCommand {
  private static final int MAX_PORT = 65_535;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "0 for any free port. Default: ${DEFAULT-VALUE}.")
  int port = 8417;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "Where to listen. The page has no login. Default: ${DEFAULT-VALUE}.")
  String bind = "127.0.0.1";

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      description = "A further host name by which browsers reach the page. Repeatable.")
  List<String> hosts = new ArrayList<>();

  @Override
  int run(Settings settings, StoreAdmin admin, PrintWriter out) throws InterruptedException {
    if (port < 0 || port > MAX_PORT) {
      throw new ParameterException(spec.commandLine(), "--port must be from 0 to " + MAX_PORT);
    }
    try (ConsoleServer console = new ConsoleServer(settings, admin, bind, port, hosts)) {
      out.println("The console is at " + console.url());
      out.println(
          console.isLoopback()
              ? "Press Ctrl-C to stop it."
              : "It has no login: whoever reaches this port sees keys, thread names and stacks.");
      out.flush();
      new CountDownLatch(1).await();
      return Cli.FINE;
    } catch (IOException failure) {
      throw new CommandException(
          "Cannot listen on "
              + bind
              + ":"
              + port
              + ": "
              + failure.getMessage()
              + ". Choose another --port or --bind.");
    }
  }
}
