package dev.lockweave.operating;

import static dev.lockweave.operating.Deployment.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Ports;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Metrics and the status outlive trouble in the application's JVM. */
@Tag("all")
class HostInTroubleIT {
  private final RedisServer redis = RedisServer.start();

  /** With the default time-out, for which the status waits if the full heap loses a reply. */
  private final Deployment deployment = new Deployment(redis.url());

  private final int port = Ports.free();

  @AfterEach
  void close() {
    deployment.close();
    redis.close();
  }

  @Test
  void metricsAndTheStatusComeBackAfterTheHeapWasFull() {
    AppNode node =
        deployment.node(
            "metrics: " + port, jvm -> jvm.options("-Xmx64m", "-XX:-UseSerialGC", "-XX:+UseG1GC"));
    node.awaitLogLine("Metrics are at");
    eventually(() -> assertThat(redis.jedis().exists("lockweave_nodes:all")).isTrue());

    // Longer than two publishing periods, and with scrapes arriving all the while.
    node.send("hog", "fillHeap", "5000");
    eventually(
        () -> {
          try (Socket client = new Socket()) {
            client.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 100);
            client.getOutputStream().write("GET /metrics HTTP/1.0\r\n\r\n".getBytes(UTF_8));
          } catch (IOException notAccepted) {
            // The port's backlog is full while nothing accepts.
          }
          assertThat(node.jvm().stdout()).contains("hog freed the heap");
        });
    redis.jedis().del("lockweave_nodes:all");

    eventually(() -> assertThat(redis.jedis().exists("lockweave_nodes:all")).isTrue());
    await()
        .atMost(Child.PATIENCE)
        .ignoreExceptions()
        .untilAsserted(
            () -> assertThat(Http.get(port, "/metrics")).contains("lockweave_store_up 1.0"));
  }
}
