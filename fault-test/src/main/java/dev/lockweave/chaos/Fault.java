package dev.lockweave.chaos;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;

/** Something that goes wrong for a while. It returns once it has been put right. */
record Fault(String name, Consumer<Random> strike) {
  /** Lasts from a moment to well past a lease. */
  static Fault lasting(String name, Function<Random, Runnable> begin) {
    return new Fault(
        name,
        random -> {
          Runnable end = begin.apply(random);
          pause(100 + random.nextLong(Fleet.LEASE.toMillis() * 3 / 2));
          end.run();
        });
  }

  static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
