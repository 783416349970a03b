package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Tests that record, at each step of a call, whether Redis has the lock. */
abstract class StepTracingCases extends LockCases {
  private final List<String> steps = new CopyOnWriteArrayList<>();

  final void step(String name) {
    steps.add(isHeld() ? '[' + name + ']' : name);
  }

  /** Brackets mark the steps at which Redis had the lock. The last step, "end", is this call. */
  final void assertSteps(String expected) {
    step("end");
    assertThat(String.join(" ", steps)).isEqualTo(expected);
    steps.clear();
  }
}
