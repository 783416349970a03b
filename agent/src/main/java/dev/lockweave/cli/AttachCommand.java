package dev.lockweave.cli;

import dev.lockweave.agent.AttachRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "attach", description = "Turn locking on in a running JVM.")
final class AttachCommand implements Callable<Integer> {
  @Mixin final PidParameter jvm = new PidParameter();
  @Mixin final RulesOption rules = new RulesOption();

  /** The JVM reads the file itself: names such as ${PASSWORD} in it come from its environment. */
  @Override
  public Integer call() throws IOException {
    List<String> request = new ArrayList<>();
    request.add(AttachRequest.ATTACH);
    String named = rules.path != null ? rules.path : System.getenv("LOCKWEAVE_RULES");
    boolean isNamed = named != null && !named.isEmpty();
    Path file = Paths.get(isNamed ? named : "lock-rules.yaml");
    if (isNamed || Files.exists(file)) {
      request.add(file.toAbsolutePath().toString());
    }
    return jvm.ask(request);
  }
}
