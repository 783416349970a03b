package dev.lockweave.store.redis;

import java.util.concurrent.TimeUnit;

/** One process of a Redis server, from its start to its end. */
public final class Run {
  static final Run UNKNOWN = new Run("Redis", "", 0);

  /** The server, as messages name it. */
  public final String server;

  /** Empty before the first connection, and where the user may not ask for INFO. */
  public final String id;

  private final long startedAt;

  Run(String server, String id, long ageMillis) {
    this.server = server;
    this.id = id;
    startedAt = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(ageMillis);
  }

  /** The least that its age can be. A process with no id is taken to have always run. */
  public long ageMillis() {
    return id.isEmpty()
        ? Long.MAX_VALUE
        : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedAt);
  }
}
