package dev.lockweave.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LogTest {
  @Test
  void aShortPasswordIsConcealedOnlyWhereItStandsByItself() {
    Log.conceal("kwea");

    assertThat(Log.scrub("lockweave at redis://:kwea@h")).isEqualTo("lockweave at redis://:***@h");
  }

  @Test
  void aPasswordThatStartsWithAnotherIsConcealedWhole() {
    for (int i = 0; i < 10; i++) {
      String shorter = "Xq" + i + "vault";
      Log.conceal(shorter);
      Log.conceal(shorter + "-sentinel");

      assertThat(Log.scrub("with " + shorter + "-sentinel")).isEqualTo("with ***");
    }
  }
}
