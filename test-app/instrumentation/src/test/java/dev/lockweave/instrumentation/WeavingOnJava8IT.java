package dev.lockweave.instrumentation;

import dev.lockweave.harness.Jdk;
import org.junit.jupiter.api.Tag;

@Tag("all")
class WeavingOnJava8IT extends WeavingIT {
  @Override
  Jdk jdk() {
    return Jdk.JAVA_8;
  }

  @Override
  int newestClassFile() {
    return 52;
  }
}
