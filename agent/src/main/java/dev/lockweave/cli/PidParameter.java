package dev.lockweave.cli;

import dev.lockweave.text.Printable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The JVM that a command talks to. */
final class PidParameter {
  @Parameters(
      arity = "0..1",
      paramLabel = "PID",
      description = "The JVM's process id. Without it, the candidates are listed.")
  @Nullable Long pid;

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec command;

  int ask(List<String> request) throws IOException {
    PrintWriter out = Objects.requireNonNull(command).commandLine().getOut();
    if (pid != null) {
      out.println(Printable.text(new RunningJvm(pid.toString()).ask(request)));
      return Cli.FINE;
    }
    return listCandidates(out);
  }

  int listCandidates(PrintWriter out) {
    Map<String, String> candidates = RunningJvm.candidates();
    out.println(
        candidates.isEmpty()
            ? "This user runs no other JVM."
            : "Give the process id of one of these JVMs:");
    candidates.forEach(
        (id, main) -> out.println(String.format(Locale.ROOT, "%8s  %s", id, Printable.text(main))));
    // Not a success: a script whose variable was empty must not go on as if locking were on.
    return Cli.WRONG_USAGE;
  }
}
