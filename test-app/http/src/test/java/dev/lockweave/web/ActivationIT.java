package dev.lockweave.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Ports;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server's requests are followed only once a rule needs it, whenever that rule arrives. */
class ActivationIT {
  private static final String ANNOTATED_SHOP = "com.acme.annotated.AnnotatedShop";
  private static final String RULE =
      "rules:\n- {method: com.acme.web.Orders#create, key: product, wait: 0%s}\n";

  @Test
  void noRequestIsFollowedUntilAReloadAsksForAStatusAndThenAnOutageAnswers503() throws IOException {
    String store = "store: {url: 'redis://127.0.0.1:" + Ports.free() + "', timeout: 200ms}\n";
    Jvm jvm =
        shopWithoutAnnotations()
            .options("-Xlog:class+load:file=classes.log")
            .rules(store + RULE.formatted(""));
    Path loaded = jvm.rulesFile().resolveSibling("classes.log");
    try (WebNode node = WebNode.of(jvm.start())) {
      assertThat(node.post("servlet/create?value=a").statusCode()).isEqualTo(500);
      assertThat(Files.readString(loaded))
          .contains("dev.lockweave.invocation.")
          .doesNotContain("dev.lockweave.http.HttpHooks", "dev.lockweave.http.ServletExchange");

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
  void anAnnotationIsEnoughFromTheFirstRequestOnAndAfterAReload() throws IOException {
    Jvm jvm = Edition.JAKARTA.jvm(ANNOTATED_SHOP).args(Leftovers.folder()).rules("store: local\n");
    try (WebNode node = WebNode.of(jvm.start())) {
      assertSecondSubmissionIsRefused(node, "a");

      Files.writeString(jvm.rulesFile(), "store: local\n" + RULE.formatted(""));
      node.awaitOutput("Reloaded ");

      assertSecondSubmissionIsRefused(node, "b");
      assertThat(node.output()).filteredOn(line -> line.contains("now follows")).hasSize(1);
    }
  }

  @Tag("all")
  @ParameterizedTest
  @ValueSource(strings = {"WEB-INF/classes", "WEB-INF/lib/shop.jar"})
  void anAnnotationInAWarIsEnoughToo(String place) throws IOException {
    Path launcher = Leftovers.folder();
    Path war = Leftovers.folder();
    copyClasses(launcher, "annotated/AnnotatedShop.*");
    Path target = war.resolve(place);
    Files.createDirectories(target.getParent());
    if (place.endsWith(".jar")) {
      try (FileSystem jar = FileSystems.newFileSystem(target, Map.of("create", "true"))) {
        copyClasses(jar.getPath("/"), "annotated/Checkout.*");
      }
    } else {
      copyClasses(target, "annotated/Checkout.*");
    }
    Jvm jvm = Edition.JAKARTA.jvm(ANNOTATED_SHOP, launcher).args(war);

    try (WebNode node = WebNode.of(jvm.rules("store: local\n" + RULE.formatted("")).start())) {
      assertSecondSubmissionIsRefused(node, "a");
    }
  }

  @Tag("all")
  @Test
  void aRequestFromBeforeTheReloadIsNotTakenForNoRequest() throws IOException {
    Jvm jvm = shopWithoutAnnotations().rules("store: local\nrules: []\n");
    try (WebNode node = WebNode.of(jvm.start())) {
      var underWay = node.send("servlet/export-and-create?value=a", "");
      node.awaitOutput("ran export a");
      Files.writeString(jvm.rulesFile(), "store: local\n" + RULE.formatted(", when: http != null"));
      node.awaitOutput("Reloaded ");

      node.post("servlet/finish");

      assertThat(underWay.join().statusCode()).isEqualTo(500);
      node.awaitOutput("began before the agent");
      assertThat(node.post("servlet/create?value=b").statusCode()).isEqualTo(200);
      node.awaitOutput("ran create b");
      assertThat(node.countOutput("ran create a")).isZero();
    }
  }

  private static Jvm shopWithoutAnnotations() throws IOException {
    Path classes = Leftovers.folder();
    copyClasses(classes, "(web|embedded)/.*");
    return Edition.JAKARTA
        .jvm("com.acme.embedded.TomcatShop", classes)
        .property("servlet-only", true);
  }

  private static void assertSecondSubmissionIsRefused(WebNode node, String value) {
    assertThat(node.post("?value=" + value).statusCode()).isEqualTo(423);
    node.awaitOutput("ran checkout");
  }

  /** {@code names} is a pattern for the files below {@code com/acme}. */
  private static void copyClasses(Path root, String names) throws IOException {
    Path classes = Edition.JAKARTA.classes();
    try (Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.toList()) {
        String name = classes.relativize(file).toString();
        if (name.matches("com/acme/" + names)) {
          Files.createDirectories(root.resolve(name).getParent());
          Files.copy(file, root.resolve(name));
        }
      }
    }
  }
}
