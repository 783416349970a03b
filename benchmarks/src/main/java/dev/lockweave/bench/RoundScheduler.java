package dev.lockweave.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Interleaves contenders, so that neither a noisy period nor the running order favours one. */
final class RoundScheduler {
  interface Trial<C, R> {
    R run(C contender) throws InterruptedException;
  }

  private RoundScheduler() {}

  static <C, R> Map<C, List<R>> interleave(List<C> contenders, int rounds, Trial<C, R> trial)
      throws InterruptedException {
    Map<C, List<R>> results = new LinkedHashMap<>();
    List<C> order = new ArrayList<>(contenders);
    for (int round = 0; round < rounds; round++) {
      for (C contender : order) {
        results.computeIfAbsent(contender, first -> new ArrayList<>()).add(trial.run(contender));
      }
      Collections.rotate(order, 1);
    }
    return results;
  }

  /** As {@link #interleave}, once each contender is warm. */
  static <C> Map<C, List<RoundResult>> warmed(
      List<C> contenders, BenchOptions options, Trial<C, RoundResult> trial)
      throws InterruptedException {
    for (C contender : contenders) {
      warmUp(contender, options, trial);
    }
    return interleave(contenders, options.rounds, trial);
  }

  static <C> void warmUp(C contender, BenchOptions options, Trial<C, RoundResult> trial)
      throws InterruptedException {
    boolean warm = false;
    for (int round = 0; round < options.warmUp && !warm; round++) {
      warm = trial.run(contender).isWarm();
    }
  }
}
