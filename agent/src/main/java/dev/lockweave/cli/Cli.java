package dev.lockweave.cli;

import dev.lockweave.cli.application.UnreadableArchiveException;
import dev.lockweave.host.Log;
import dev.lockweave.host.Version;
import dev.lockweave.rules.RulesException;
import dev.lockweave.store.StoreException;
import dev.lockweave.text.Printable;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The command line. Each command is a {@code Callable<Integer>} that returns its exit status. */
@Command(
    name = "lockweave",
    customSynopsis = "java -jar lockweave-agent.jar COMMAND",
    description = "Distributed locks for Java applications that cannot be recompiled.",
    footer = {"", "As an agent: java -javaagent:lockweave-agent.jar=lock-rules.yaml ..."},
    versionProvider = Cli.VersionProvider.class,
    subcommands = {
      DiscoverCommand.class,
      ScanCommand.class,
      CheckCommand.class,
      AttachCommand.class,
      DetachCommand.class,
      LocksCommand.class,
      NodesCommand.class,
      ReleaseCommand.class,
      ConsoleCommand.class,
    })
public final class Cli {
  static final int FINE = 0;
  static final int PROBLEM = 1;
  static final int WRONG_USAGE = 2;

  @CommandLine.Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @CommandLine.Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the release.")
  boolean version;

  private Cli() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    // A key or a path may begin with @, which picocli would take for a file of arguments.
    return new CommandLine(new Cli())
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler(Cli::fail);
  }

  private static int fail(Exception failure, CommandLine command, ParseResult parsed) {
    PrintWriter err = command.getErr();
    for (String line : explain(failure)) {
      err.println(Printable.text(Log.scrub(line)));
    }
    err.flush();
    return PROBLEM;
  }

  private static List<String> explain(Throwable failure) {
    Throwable cause = failure.getCause();
    if (cause != null
        && (failure instanceof CompletionException || failure instanceof ExecutionException)) {
      return explain(cause);
    }
    if (failure instanceof RulesException) {
      return ((RulesException) failure).mistakes();
    }
    boolean hasUserMessage =
        failure instanceof CommandException
            || failure instanceof StoreException
            || failure instanceof UnreadableArchiveException;
    String text = hasUserMessage ? String.valueOf(failure.getMessage()) : failure.toString();
    return failure instanceof CommandException
        ? Arrays.asList(text.split("\n"))
        : Collections.singletonList(text);
  }

  static final class VersionProvider implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Lockweave " + Version.CURRENT};
    }
  }
}
