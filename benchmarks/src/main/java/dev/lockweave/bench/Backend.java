package dev.lockweave.bench;

import dev.lockweave.harness.FaultProxy;
import java.time.Duration;

/** The servers that one group of comparisons runs on. */
interface Backend extends AutoCloseable {
  /** A way to a server that adds a millisecond to each round trip. */
  static FaultProxy distantLink(int port) {
    var proxy = FaultProxy.to(port);
    proxy.delay(Duration.ofMillis(1));
    return proxy;
  }

  /** The value of {@code store} in the rules. */
  String store();

  /** Where {@link PeerLocks} connect. For a quorum it has each server, with spaces between them. */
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
