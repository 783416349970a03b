package dev.lockweave.cli;

import dev.lockweave.agent.AttachRequest;
import java.io.IOException;
import java.util.Collections;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "detach", description = "Turn locking off in a running JVM.")
final class DetachCommand implements Callable<Integer> {
  @Mixin final PidParameter jvm = new PidParameter();

  @Override
  public Integer call() throws IOException {
    return jvm.ask(Collections.singletonList(AttachRequest.DETACH));
  }
}
