package dev.lockweave.bench;

/** The servers that one group of comparisons runs on. */
interface Backend extends AutoCloseable {
  /** The value of {@code store} in the rules. */
  String store();

  /** Where {@link PeerLocks} connect. */
  String url();

  default boolean isCluster() {
    return false;
  }

  /** The processor time that the servers have used so far. */
  long cpuNanos();

  /** Deletes every key. */
  void clear();

  @Override
  void close();
}
