package dev.lockweave.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.RedisServer;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What holds on every server. Each case is tried with each of the two nodes as the refusing one.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ServletContract {
  static final String[] ANN = {"X-User", "ann"};

  @AutoClose final RedisServer redis = RedisServer.start();
  final List<WebNode> nodes = new ArrayList<>();
  private int values;

  abstract List<WebNode> startTwoNodes(String rules);

  /** The paths at which the action {@code create} is served. */
  Stream<String> endpoints() {
    return Stream.of(
        "servlet/create?",
        "servlet/create?style=buffered&",
        "rest/create?",
        "rest-catching/create?");
  }

  @BeforeAll
  void start() {
    // The recipe's window is lengthened, so that a slow machine cannot outlast it.
    String rules =
        Recipes.store(redis)
            + Recipes.under("Double submit").replace("window: 5s", "window: 1h")
            + Recipes.rulesUnder("One export at a time for each user")
            + Recipes.rulesUnder("A job on several nodes")
            + """
          - method: com.acme.web.Orders#create
            type: dedupe
            window: 1h
            key: ["http?.header('X-User') ?: 'ann'", product]
            on-busy: {status: 409}
            message: Your "order" <b>é</b> is on its way
          - method: com.acme.web.Imports#start
            name: import
            key: id
          - method: com.acme.web.Orders#echo
            name: echo
            type: once
            window: 1h
            key: http.param('order id')
          - method: com.acme.web.Orders#receive
            name: receive
            type: once
            window: 1h
            key: request.getParameter('event')
          - method: com.acme.web.Orders#checkSignature
            key: request.inputStream.read()
          - method: com.acme.web.Orders#checkSchema
            key: {mvel: request.inputStream.read()}
          - method: com.acme.web.Orders#upload
            type: dedupe
            window: 1h
            on-busy: {status: 409}
          - method: com.acme.web.Orders#describe
            name: seen
            type: once
            window: 1h
            on-busy: throw
            key:
              - http.param('value')
              - http.method
              - http.path
              - {mvel: http.user}
              - http.header('x-tenant')
              - "http.header('Authorization') ?: 'none'"
              - "http.cookie('token') ?: 'none'"
              - "http.session ?: 'none'"
        """;
    nodes.addAll(startTwoNodes(rules));
  }

  @AfterAll
  void stop() {
    try {
      for (WebNode node : nodes) {
        // RESTEasy logs a suspended request's time-out, with or without the agent.
        String output =
            String.join("\n", node.output())
                .replaceAll("ServiceUnavailableException.*(\n\tat .*)++", "");
        assertThat(output).as("stack traces").doesNotContain("\tat ");
      }
    } finally {
      nodes.forEach(WebNode::close);
    }
  }

  @ParameterizedTest
  @MethodSource("endpoints")
  void aRepeatOnTheOtherNodeGetsTheStatus(String endpoint) {
    inBothDirections(
        (first, second, value) -> {
          String path = endpoint + "value=" + value;
          assertThat(first.post(path, ANN).statusCode()).isEqualTo(200);

          HttpResponse<String> refused = second.post(path, ANN);

          assertThat(refused.statusCode()).isEqualTo(409);
          assertThat(refused.body())
              .isEqualTo(
                  "{\"status\":409,\"detail\":\"Your \\\"order\\\" <b>\\u00e9<\\/b> is on its way\"}");
          assertThat(refused.headers().firstValue("Content-Type").orElseThrow())
              .startsWith("application/problem+json");
          assertThat(refused.headers().allValues("Access-Control-Allow-Origin"))
              .containsExactly("*");
          assertThat(refused.headers().firstValueAsLong("Retry-After").orElseThrow())
              .isBetween(1L, 3600L);
          assertThat(second.post(path, "X-User", "bob").statusCode()).isEqualTo(200);
          second.awaitOutput("ran create " + value);
          assertThat(second.countOutput("ran create " + value)).isOne();
        });
  }

  @Test
  void aServletsOwnErrorPageCannotReplaceTheStatusAndFiltersSeeTheFailure() {
    inBothDirections(
        (first, second, value) -> {
          first.post("servlet/create?value=" + value, ANN);

          assertThat(second.post("servlet/create?style=catching&value=" + value, ANN).statusCode())
              .isEqualTo(409);
          second.awaitOutput("filter rolled back " + value);
        });
  }

  @Test
  void theCallThrowsAsUsualOnceTheResponseHasBegunAndOutsideARequest() {
    inBothDirections(
        (first, second, value) -> {
          first.post("servlet/create?value=" + value, ANN);

          assertThat(second.post("servlet/create?style=streaming&value=" + value, ANN).body())
              .isEqualTo("begun LockBusyException");
          assertThat(second.post("servlet/background?value=" + value, ANN).body())
              .isEqualTo("LockBusyException");
        });
  }

  @Test
  void keysSeeTheRequestAndOnlyTheHashOfACredential() {
    inBothDirections(
        (node, other, value) -> {
          HttpResponse<String> bare =
              node.post(
                  "servlet/%64escribe;jsessionid=secret?value=" + value,
                  "X-User",
                  "ann",
                  "X-Tenant",
                  "a b");
          HttpResponse<String> full =
              node.post(
                  "servlet/describe?style=session&value=" + value,
                  "X-User",
                  "ann",
                  "X-Tenant",
                  "a b",
                  "Authorization",
                  "Token secret",
                  "Cookie",
                  "other=1; token=secret");

          String start = "lockweave:seen:" + value + ":POST:/shop/servlet/describe:ann:a b:";
          String session = full.headers().firstValue("X-Session").orElseThrow();
          assertThat(redis.jedis().keys(start + "*"))
              .containsExactlyInAnyOrder(
                  start + "none:none:none",
                  start
                      + String.join(
                          ":", sha256("Token secret"), sha256("secret"), sha256(session)));
          assertThat(bare.headers().firstValue("Set-Cookie")).isEmpty();
        });
  }

  @Test
  void aParameterOfTheQueryLeavesAPostedFormUnread() {
    inBothDirections(
        (node, other, value) -> {
          String[] form = {"Content-Type", "application/x-www-form-urlencoded"};
          String query = "servlet/echo?a&order%20id=%C3%A9+" + value + "&order+id=second";

          assertThat(node.send(query, "signed=body", form).join().body()).isEqualTo("signed=body");
          assertThat(redis.jedis().exists("lockweave:echo:\u00e9 " + value)).isTrue();
        });
  }

  @Test
  void aFormFieldInAKeyLeavesTheBodyToTheApplication() {
    inBothDirections(
        (node, other, value) -> {
          String[] form = {"Content-Type", "application/x-www-form-urlencoded"};
          String order = "order+id=" + value + "&z=%C3%A9%26&a=1&a=2";
          String event = "text=%7e~%20&flag&event=" + value + "&long=" + "x".repeat(100_000);

          assertThat(node.send("servlet/echo?a=query", order, form).join().body()).isEqualTo(order);
          assertThat(node.send("servlet/receive", event, form).join().body())
              .isEqualTo(event + " " + value);
          assertThat(redis.jedis().exists("lockweave:echo:" + value, "lockweave:receive:" + value))
              .isEqualTo(2);
        });
  }

  @Test
  void aKeyCannotReadTheRequestsBody() {
    for (WebNode node : nodes) {
      assertThat(node.send("servlet/verify", "signed").join().body())
          .isEqualTo("LockKeyException LockKeyException signed");
    }
  }

  @Test
  void aFormFieldAndAHeaderReachTheKeyAsText() {
    inBothDirections(
        (node, other, value) -> {
          String text = "${user} #{1 + 1} <b>'\"";
          String[] headers = {
            "Content-Type", "application/x-www-form-urlencoded", "X-User", "ann", "X-Tenant", text
          };

          node.send("servlet/describe", "value=" + value, headers).join();

          assertThat(redis.jedis().keys("lockweave:seen:" + value + ":*"))
              .singleElement()
              .asString()
              .endsWith(":ann:" + text + ":none:none:none");
        });
  }

  @Test
  void theDoubleSubmitRecipeRunsOneOfManyClicksForEachUser() {
    String path = "servlet/submit?value=" + nextValue();

    for (String user : List.of("ann", "bob")) {
      var clicks =
          IntStream.range(0, 8)
              .mapToObj(click -> nodes.get(click % 2).send(path, "", "X-User", user))
              .toList();

      assertThat(clicks.stream().map(click -> click.join().statusCode()))
          .containsExactlyInAnyOrder(200, 409, 409, 409, 409, 409, 409, 409);
    }
  }

  @Test
  void theExportRecipeRunsOneExportForEachUser() {
    inBothDirections(
        (first, second, value) -> {
          String[] user = {"X-User", "user-" + value};
          var running = first.send("servlet/export?value=" + value, "", user);
          first.awaitOutput("ran export " + value);

          HttpResponse<String> refused = second.post("servlet/export?value=other", user);
          second.post("servlet/finish");
          HttpResponse<String> ofAnotherUser =
              second.post("servlet/export?value=other", "X-User", "other-" + value);
          first.post("servlet/finish");

          assertThat(refused.statusCode()).isEqualTo(429);
          assertThat(refused.headers().firstValue("Retry-After")).isEmpty();
          assertThat(refused.body())
              .isEqualTo(
                  "{\"status\":429,\"detail\":\"The same request is being processed, or just was. Try again later.\"}");
          assertThat(List.of(running.join().statusCode(), ofAnotherUser.statusCode()))
              .containsOnly(200);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"rest/import", "async/import"})
  void aSuspendedRequestKeepsItsLockUntilItsWorkAnswers(String endpoint) {
    inBothDirections(
        (node, other, value) -> {
          var response = node.send(endpoint + "?style=plain&value=" + value, "");
          assertImportStaysLocked(node, value);

          node.post("servlet/finish-import?value=" + value);

          assertThat(response.join().statusCode()).isEqualTo(200);
          awaitImportReleased(value);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"timeout", "timeout-handler", "cancel"})
  void theLockOfASuspendedRequestOutlivesItsTimeOutAndItsCancellation(String style) {
    inBothDirections(
        (node, other, value) -> {
          HttpResponse<String> response =
              node.post("rest/import?style=" + style + "&value=" + value);
          assertThat(response.body()).isNotEqualTo("done");
          assertImportStaysLocked(node, value);

          node.post("servlet/finish-import?value=" + value);

          awaitImportReleased(value);
        });
  }

  /** The idle servers would not collect their garbage by themselves. */
  @Test
  @Tag("all")
  void workThatEndsWithoutAnsweringLosesItsLockOnceTheRequestIsOver() {
    List<String> dropped = new ArrayList<>();
    for (String endpoint : List.of("rest/import", "async/import")) {
      inBothDirections(
          (node, other, value) -> {
            node.post(endpoint + "?style=timeout-drop&value=" + value);
            assertImportStaysLocked(node, value);
            dropped.add(value);
          });
    }

    dropped.forEach(
        value -> nodes.forEach(node -> node.post("servlet/finish-import?value=" + value)));

    dropped.forEach(this::awaitImportReleased);
  }

  private void assertImportStaysLocked(WebNode node, String id) {
    node.awaitOutput("ran import " + id);
    await()
        .atMost(Child.PATIENCE)
        .during(Duration.ofMillis(200))
        .pollInterval(Duration.ofMillis(20))
        .failFast("the lock was released", () -> !isImportLocked(id))
        .until(() -> isImportLocked(id));
  }

  private void awaitImportReleased(String id) {
    await().atMost(Child.PATIENCE).until(() -> !isImportLocked(id));
  }

  private boolean isImportLocked(String id) {
    return redis.jedis().exists("lockweave:import:" + id);
  }

  void inBothDirections(TwoNodeCase test) {
    test.run(nodes.get(0), nodes.get(1), nextValue());
    test.run(nodes.get(1), nodes.get(0), nextValue());
  }

  private String nextValue() {
    return "v" + ++values + "x";
  }

  private static String sha256(String text) {
    return HexFormat.of()
        .formatHex(
            assertDoesNotThrow(() -> MessageDigest.getInstance("SHA-256"))
                .digest(text.getBytes(StandardCharsets.UTF_8)));
  }

  interface TwoNodeCase {
    /** {@code value} is one that no other case uses. */
    void run(WebNode first, WebNode second, String value);
  }
}
