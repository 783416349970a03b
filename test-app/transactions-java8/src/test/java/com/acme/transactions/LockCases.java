package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeAll;

/**
 * JUnit tests that need the agent in their own JVM, where {@link ForkedJUnit} runs them. Each test
 * gets a fresh key of the lock named {@code k}. The subclasses' names end in "Cases" so that Maven
 * does not run them itself, without the agent.
 */
abstract class LockCases {
  final String id = UUID.randomUUID().toString();

  @BeforeAll
  static void allowForASlowMachine() {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
    Awaitility.setDefaultPollInterval(Duration.ofMillis(5));
  }

  /** Asks Redis, so the answer is what another node would find. */
  final boolean isHeld() {
    return redis("EXISTS lockweave:k:" + id).equals(":1");
  }

  final void awaitFree() {
    Awaitility.await().until(() -> !isHeld());
  }

  /** Deletes the key without telling its holder, as an eviction would. */
  final void deleteLock() {
    assertThat(redis("DEL lockweave:k:" + id)).isEqualTo(":1");
  }

  /** Holds the lock as another node, until {@link #deleteLock}. */
  final void holdAsAnotherNode() {
    assertThat(redis("HSET lockweave:k:" + id + " other 1")).isEqualTo(":1");
  }

  private static String redis(String command) {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), Integer.getInteger("redis"))) {
      socket.getOutputStream().write((command + "\r\n").getBytes(StandardCharsets.UTF_8));
      return new BufferedReader(
              new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8))
          .readLine();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
