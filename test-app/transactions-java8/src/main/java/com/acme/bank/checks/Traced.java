package com.acme.bank.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Checks that follow the lock through a call's steps. */
abstract class Traced extends Checks {
  private final List<String> steps = new CopyOnWriteArrayList<>();

  final void step(String name) {
    steps.add(isHeld() ? '[' + name + ']' : name);
  }

  /** Brackets mark the steps at which Redis had the lock. The last step is now. */
  final void assertSteps(String expected) {
    step("end");
    assertThat(String.join(" ", steps)).isEqualTo(expected);
    steps.clear();
  }
}
