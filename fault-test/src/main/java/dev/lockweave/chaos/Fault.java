package dev.lockweave.chaos;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Something that goes wrong for a while.
 *
 * @param inject returns once the fault is over
 */
record Fault(String name, DataLoss loss, Consumer<Random> inject) {
  /** What a fault does to the store's data. */
  enum DataLoss {
    NONE,
    /** The store forgets keys, and the nodes can tell, so they put them back. */
    RESTORABLE,
    /** Keys are deleted, which looks to the nodes as if somebody meant it. */
    PERMANENT
  }

  /**
   * A fault that lasts from a moment to well past a lease.
   *
   * @param begin starts the fault, and returns what ends it
   */
  static Fault lasting(String name, Function<Random, Runnable> begin) {
    return new Fault(
        name,
        DataLoss.NONE,
        random -> {
          Runnable end = begin.apply(random);
          pause(100 + random.nextLong(WorkerSetup.LEASE.toMillis() * 3 / 2));
          end.run();
        });
  }

  /** Runs {@code deleteAll} again and again for half a second. Only those runs lose data. */
  static Fault deletingKeys(WorkerFleet fleet, Runnable deleteAll) {
    return new Fault(
        "delete the keys",
        DataLoss.NONE,
        random -> {
          fleet.startLongCalls();
          for (int i = 0; i < 25; i++) {
            fleet.recordDataLoss(DataLoss.PERMANENT, deleteAll);
            pause(random.nextInt(40));
          }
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
