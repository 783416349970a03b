package dev.lockweave.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One node is Tomcat and the other Jetty, both with Spring MVC and Jersey. */
abstract class TomcatAndJettyContract extends ServletContract {
  private final Edition edition;

  TomcatAndJettyContract(Edition edition) {
    this.edition = edition;
  }

  @Override
  List<WebNode> startTwoNodes(String rules) {
    List<Child> servers =
        Stream.of("TomcatShop", "JettyShop")
            .map(main -> edition.jvm("com.acme.embedded." + main).rules(rules).start())
            .toList();
    return servers.stream().map(WebNode::of).toList();
  }

  @Override
  Stream<String> endpoints() {
    return Stream.concat(super.endpoints(), Stream.of("mvc/create?"));
  }

  @Test
  void theCallersTransactionRollsBack() {
    inBothDirections(
        (first, second, value) -> {
          assertThat(first.post("mvc/audited?value=" + value, ANN).statusCode()).isEqualTo(200);
          assertThat(second.post("mvc/audited?value=" + value, ANN).statusCode()).isEqualTo(409);
          second.awaitOutput("filter rolled back " + value);

          assertThat(first.post("mvc/audits?value=" + value).body()).isEqualTo("1");
          assertThat(second.post("mvc/audits?value=" + value).body()).isEqualTo("0");
        });
  }

  @Test
  void uploadsOfOneNameAndSizeAreToldApartByTheirBytes() {
    inBothDirections(
        (first, second, value) -> {
          assertThat(upload(first, value + "a").body()).isEqualTo(value + "a");
          assertThat(upload(second, value + "b").body()).isEqualTo(value + "b");
          assertThat(upload(second, value + "a").statusCode()).isEqualTo(409);
        });
  }

  private static HttpResponse<String> upload(WebNode node, String content) {
    String body =
        "--part\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.txt\"\r\n\r\n"
            + content
            + "\r\n--part--\r\n";
    return node.send(
            "mvc/upload",
            body,
            "X-User",
            "ann",
            "Content-Type",
            "multipart/form-data; boundary=part")
        .join();
  }
}
