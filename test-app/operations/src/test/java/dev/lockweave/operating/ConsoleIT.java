package dev.lockweave.operating;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.RedisServer;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConsoleIT {
  private final RedisServer redis = RedisServer.start();
  private final Deployment deployment = new Deployment(redis);
  private final URI page =
      deployment.console("--allow-host", "ops.test", "--allow-host", "proxy.test:8443");
  private final int port = page.getPort();

  @AfterAll
  void close() {
    deployment.close();
    redis.close();
  }

  @Test
  void itListensOnLoopbackAndAnswersOnlyToItsOwnNames() {
    assertThat(page.getHost()).isEqualTo("127.0.0.1");
    for (String host :
        List.of(
            page.getAuthority(), "localhost:9000", "[::1]:9000", "OPS.test", "proxy.test:8443")) {
      assertThat(Http.request(port, "GET /state.json", host))
          .startsWith("HTTP/1.1 200")
          .contains("\"reading\":");
    }
    for (String host :
        List.of("other.test:" + port, "localhost.other.test", "127.0.0.1.other.test", "")) {
      assertThat(Http.request(port, "GET /state.json", host))
          .startsWith("HTTP/1.1 403")
          .doesNotContain("reading");
    }
  }

  @Test
  void itIsReadOnlyAndServesNothingButThePage() {
    assertThat(Http.request(port, "POST /state.json", "localhost")).startsWith("HTTP/1.1 405");
    assertThat(Http.request(port, "GET /Console.class", "localhost")).startsWith("HTTP/1.1 404");
    assertThat(Http.request(port, "GET /", "localhost"))
        .contains("default-src 'none'", "<title>Lockweave console");
  }

  @Test
  void aPortInUseIsExplained() {
    Child second = deployment.run("console", "--port", port);

    assertThat(second.awaitExit()).isEqualTo(1);
    assertThat(second.stderr())
        .singleElement()
        .asString()
        .startsWith("Cannot listen on 127.0.0.1:" + port);
  }

  @Test
  void aMalformedRowLimitIsRefused() {
    assertThat(Http.request(port, "GET /state.json?limit=-1", "localhost"))
        .startsWith("HTTP/1.1 400");
  }
}
