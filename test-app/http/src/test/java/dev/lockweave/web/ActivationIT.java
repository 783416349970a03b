package dev.lockweave.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Ports;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Servers are advised only once a rule needs it, whenever that rule arrives. */
class ActivationIT {
  private static final String RULE =
      "rules:\n- {method: com.acme.web.Orders#create, key: product, wait: 0%s}\n";

  @Test
  void nothingIsAdvisedUntilAReloadAsksForAStatusAndThenAnOutageAnswers503() throws IOException {
    String store = "store: {url: 'redis://127.0.0.1:" + Ports.free() + "', timeout: 200ms}\n";
    Jvm jvm =
        Edition.JAKARTA
            .jvm("com.acme.embedded.TomcatShop")
            .property("servlet-only", true)
            .options("-Xlog:class+load:file=classes.log")
            .rules(store + RULE.formatted(""));
    Path loaded = jvm.rulesFile().resolveSibling("classes.log");
    try (WebNode node = WebNode.of(jvm.start())) {
      assertThat(node.post("servlet/create?value=a").statusCode()).isEqualTo(500);
      assertThat(Files.readString(loaded))
          .contains("dev.lockweave.invocation.")
          .doesNotContain("dev.lockweave.http.");

      Files.writeString(
          jvm.rulesFile(), store + RULE.formatted(", on-busy: {status: 409}, message: taken"));
      node.awaitOutput("Reloaded ");
      HttpResponse<String> outage = node.post("servlet/create?value=a");

      assertThat(outage.statusCode()).isEqualTo(503);
      assertThat(outage.body())
          .isEqualTo(
              "{\"status\":503,\"detail\":\"The request cannot be processed now. Try again later.\"}");
    }
  }

  @Test
  void anAnnotationIsEnough() {
    try (WebNode node =
        WebNode.of(
            Edition.JAKARTA.jvm("com.acme.embedded.AnnotatedShop").rules("store: local").start())) {
      node.awaitOutput("now follows HTTP requests");

      assertThat(node.post("?value=a").statusCode()).isEqualTo(200);
      assertThat(node.post("?value=a").statusCode()).isEqualTo(423);
    }
  }
}
