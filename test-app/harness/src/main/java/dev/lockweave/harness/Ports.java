package dev.lockweave.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports for servers that must be told their port. */
public final class Ports {
  // Below the range that outgoing connections draw from, so that a port stays free while its
  // server restarts. So is the bus port of a Redis cluster node, 10,000 higher.
  private static final int FIRST = 12_000;
  private static final int COUNT = 10_000;
  private static final Set<Integer> GIVEN = ConcurrentHashMap.newKeySet();

  private Ports() {}

  /** A port that nothing listens on, and that this JVM has not been given before. */
  public static int free() {
    return ThreadLocalRandom.current()
        .ints(COUNT, FIRST, FIRST + COUNT)
        .filter(port -> GIVEN.add(port) && isFree(port))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("No loopback port is free"));
  }

  private static boolean isFree(int port) {
    try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException taken) {
      return false;
    }
  }
}
