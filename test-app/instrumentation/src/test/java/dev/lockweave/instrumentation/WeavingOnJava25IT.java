package dev.lockweave.instrumentation;

import dev.lockweave.harness.Jdk;
import org.junit.jupiter.api.Tag;

@Tag("all")
class WeavingOnJava25IT extends WeavingIT {
  @Override
  Jdk jdk() {
    return Jdk.JAVA_25;
  }

  @Override
  int newestClassFile() {
    return 69;
  }
}
