package dev.lockweave.bench;

/** The servers that one group of races runs on. */
interface Backend extends AutoCloseable {
  /** The value of {@code store} in the rules. */
  String store();

  /** Where {@link Peers} connect. */
  String url();

  default boolean isCluster() {
    return false;
  }

  /** The processor time that the servers have used so far. */
  long cpuNanos();

  /** Forgets every key. */
  void clear();

  @Override
  void close();
}
