package dev.lockweave.store.redis;

import java.util.concurrent.TimeUnit;

/** One process of a Redis server, from its start to its end. */
public final class ServerProcess {
  static final ServerProcess UNKNOWN = new ServerProcess("Redis", new ServerInfo(""));

  /** The server, as messages name it. */
  public final String server;

  /** Its {@code run_id}. Empty before the first connection, and where the server refuses INFO. */
  public final String id;

  private final long startedAt;

  ServerProcess(String server, ServerInfo info) {
    this.server = server;
    id = info.runId();
    startedAt = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(info.uptimeMillis());
  }

  /** The least that its age can be. A process with no id is taken to have always run. */
  public long ageMillis() {
    return id.isEmpty()
        ? Long.MAX_VALUE
        : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedAt);
  }
}
