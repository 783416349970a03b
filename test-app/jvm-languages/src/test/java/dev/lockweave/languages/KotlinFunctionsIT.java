package dev.lockweave.languages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Jvm;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("all")
class KotlinFunctionsIT {
  @Test
  void aKotlinProgramRunsWithTheAgent() {
    var jvm = Jvm.main("com.acme.kotlin.FunctionsKt").classPath(Compilers.kotlin("functions"));

    assertThat(jvm.rules("store: local\n").run().awaitSuccess().stdout())
        .containsExactly("compiled");
  }
}
