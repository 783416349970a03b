package dev.lockweave.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.WildFlyServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two WildFly servers, with Undertow, RESTEasy and EJBs. */
@Tag("all")
class WildFlyIT extends ServletContract {
  @Override
  List<WebNode> startTwoNodes(String rules) {
    Path war = assertDoesNotThrow(() -> war());
    List<WildFlyServer> servers =
        Stream.generate(() -> WildFlyServer.launch(jvm -> jvm.rules(rules), war)).limit(2).toList();
    return servers.stream()
        .map(server -> new WebNode(server.awaitStart().process(), server.uri("/shop/")))
        .toList();
  }

  @Test
  void aBeansTransactionRollsBack() {
    inBothDirections(
        (first, second, value) -> {
          assertThat(first.post("ejb?value=" + value, ANN).statusCode()).isEqualTo(200);
          assertThat(second.post("ejb?value=" + value, ANN).statusCode()).isEqualTo(409);

          first.awaitOutput("committed " + value);
          second.awaitOutput("aborted " + value);
        });
  }

  @Test
  void theJobRecipeRunsATimerOnOneNode() {
    nodes.forEach(node -> node.awaitOutput("skipped a call of com.acme.ejb.Cleanup#run"));

    await()
        .atMost(Child.PATIENCE)
        .untilAsserted(
            () ->
                assertThat(nodes.stream().mapToLong(node -> node.countOutput("ran cleanup")).sum())
                    .isOne());
  }

  private static Path war() throws IOException {
    Path classes = Edition.JAKARTA.classes();
    Path war = Leftovers.folder().resolve("shop.war");
    try (var out = new JarOutputStream(Files.newOutputStream(war));
        var files = Files.walk(classes)) {
      for (Path file : files.toList()) {
        String name = classes.relativize(file).toString();
        if (name.matches("com/acme/(web|ejb)/.*class")) {
          out.putNextEntry(new JarEntry("WEB-INF/classes/" + name));
          Files.copy(file, out);
        }
      }
    }
    return war;
  }
}
