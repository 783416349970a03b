package dev.lockweave.operating;

import static dev.lockweave.operating.Deployment.HOSTILE_TEXT;
import static dev.lockweave.operating.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Ports;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.Tools;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MetricsIT {
  private static final Pattern METRIC = Pattern.compile("lockweave_(?!nodes)[a-z_]+");

  private final RedisServer redis = RedisServer.start();
  private final Deployment deployment = new Deployment(redis);
  private final int port = Ports.free();
  private final AppNode node =
      deployment.node("metrics: " + port, jvm -> jvm.options("-verbose:class"));

  @BeforeAll
  void awaitPort() {
    node.awaitLogLine("Metrics are at http://127.0.0.1:" + port + "/metrics");
  }

  @AfterAll
  void close() {
    deployment.close();
    redis.close();
  }

  @Test
  void aScrapeFollowsCallsByRuleAndNeverByKey() {
    node.hold(HOSTILE_TEXT, "reserve", HOSTILE_TEXT);
    node.send("waiter", "call", "reserve", HOSTILE_TEXT);
    String escaped = "\\" + "u001b[2J\\" + "u000a";
    assertThat(node.awaitLogLine("longer than warn-wait")).contains(escaped);
    assertThat(node.awaitLogLine("longer than warn-hold")).contains(escaped);
    node.awaitLogLine("\tat ");
    eventually(
        () ->
            assertThat(value("lockweave_longest_wait_seconds{rule=\"stock\"}")).isGreaterThan(0.2));
    assertThat(scrape())
        .contains(
            "lockweave_locks_held{rule=\"stock\"} 1.0", "lockweave_waiters{rule=\"stock\"} 1.0");

    node.end(HOSTILE_TEXT);
    node.awaitEvent("waiter", "ended");
    node.hold("packer", "ship", "order-1");
    node.call("again", "ship", "order-1");
    redis.jedis().del("lockweave:shipment:order-1");
    node.end("packer");

    assertThat(scrape())
        .contains(
            "lockweave_calls_total{outcome=\"acquired\",rule=\"stock\"} 2.0",
            "lockweave_calls_total{outcome=\"busy\",rule=\"shipment\"} 1.0",
            "lockweave_locks_lost_total{rule=\"shipment\"} 1.0",
            "lockweave_wait_seconds_count{rule=\"stock\"} 2",
            "lockweave_hold_seconds_count{rule=\"stock\"} 2",
            "lockweave_locks_held{rule=\"stock\"} 0.0",
            "lockweave_waiters{rule=\"stock\"} 0.0",
            "lockweave_unmatched_rules{rule=\"stock\"} 0.0",
            "lockweave_unmatched_rules{rule=\"loft \\\"<b>\\\\\"} 1.0",
            "lockweave_store_up 1.0")
        .anyMatch(
            line -> line.startsWith("lockweave_wait_seconds_bucket{rule=\"stock\",le=\"5.0\"}"))
        .noneMatch(line -> line.contains("img") || line.contains("order-1"));
    assertThat(value("lockweave_wait_seconds_sum{rule=\"stock\"}")).isGreaterThan(0.2);
    assertThat(value("lockweave_hold_seconds_sum{rule=\"stock\"}")).isGreaterThan(0.2);
    assertThat(value("lockweave_store_latency_seconds_count")).isPositive();
  }

  @Test
  void servingMetricsLeavesTheApplicationsLoggingAndHttpServerAlone() {
    scrape();
    // Standard output is read in order, so every class of the scrape is listed before this call's
    // end.
    node.call("flush", "debit", "flush");

    assertThat(node.jvm().stdout())
        .anyMatch(line -> line.contains("PrometheusTextFormatWriter"))
        .noneMatch(line -> line.matches(".*(sun.net.httpserver|logging.LogManager).*"));
  }

  @Test
  void anUncontendedCallCostsOneRoundTripToLockAndOneToUnlock() {
    int calls = 500;
    redis.jedis().configResetStat();
    node.jvm().send("many call debit" + " same".repeat(calls));
    node.awaitEvent("many", "ended well");

    int scripts =
        Pattern.compile("cmdstat_eval\\w*:calls=(\\d+)")
            .matcher(redis.jedis().info("commandstats"))
            .results()
            .mapToInt(match -> Integer.parseInt(match.group(1)))
            .sum();
    assertThat(scripts)
        .as("with the status that is published meanwhile")
        .isBetween(2 * calls, 2 * calls + calls / 2);
  }

  @Test
  void aSilentClientDoesNotHoldUpAScrape() throws Exception {
    try (Socket silent = new Socket(InetAddress.getLoopbackAddress(), port)) {
      assertThat(scrape()).isNotEmpty();
      assertThat(Http.request(port, "GET /other", "localhost")).startsWith("HTTP/1.1 404");

      silent.getOutputStream().write("GET /metrics HTTP/1.0\r\n\r\n".getBytes());
      assertThat(new String(silent.getInputStream().readAllBytes())).startsWith("HTTP/1.1 200");
    }
  }

  @Test
  void aPortInUseIsLoggedAndTakenOnceFreeAndADetachGivesItBack() throws Exception {
    try (RedisServer own = RedisServer.start();
        Deployment other = new Deployment(own)) {
      int taken;
      AppNode waitsForPort;
      try (ServerSocket occupant = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
        taken = occupant.getLocalPort();
        waitsForPort = other.node("metrics: " + taken, jvm -> jvm);
        assertThat(waitsForPort.awaitLogLine("Metrics cannot be served"))
            .contains("127.0.0.1:" + taken);
        assertThat(waitsForPort.call("works", "debit", "1")).endsWith("well");
      }
      waitsForPort.awaitLogLine("Metrics are at");
      own.kill();
      eventually(() -> assertThat(Http.get(taken, "/metrics")).contains("lockweave_store_up 0.0"));
      own.restart();
      eventually(() -> assertThat(Http.get(taken, "/metrics")).contains("lockweave_store_up 1.0"));
      eventually(() -> assertThat(own.jedis().hlen("lockweave_nodes:all")).isEqualTo(1));

      eventually(() -> assertThat(waitsForPort.agentThreads()).isBetween(1, 6));

      Jvm.command("detach", waitsForPort.pid()).run().awaitSuccess();

      assertThat(own.jedis().hlen("lockweave_nodes:all")).isZero();
      assertThatThrownBy(() -> Http.get(taken, "/metrics"))
          .hasCauseInstanceOf(ConnectException.class);
      eventually(() -> assertThat(waitsForPort.agentThreads()).isZero());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "docs/monitoring/alerts.yaml",
        "docs/monitoring/dashboard.json",
        "docs/operating.md"
      })
  void onlyMetricsThatExistAreNamed(String file) throws Exception {
    String scrape = Http.get(port, "/metrics");

    assertThat(names(Files.readString(Project.file(file)))).isNotEmpty().isSubsetOf(names(scrape));
  }

  @Test
  @Tag("all")
  void promtoolAcceptsAScrape() {
    promtool("check", "metrics")
        .send(Http.get(port, "/metrics").strip())
        .closeInput()
        .awaitSuccess();
  }

  @Test
  @Tag("all")
  void eachAlertFiresWhenItShouldAndOnlyThen() {
    promtool("test", "rules", Project.file("docs/monitoring/alerts.test.yaml").toString())
        .awaitSuccess();
  }

  @Test
  @Tag("all")
  void everyQueryOfTheDashboardIsPromQl(@TempDir Path folder) throws Exception {
    JsonObject dashboard =
        JsonParser.object().from(Files.readString(Project.file("docs/monitoring/dashboard.json")));
    List<String> rules =
        Deployment.objects(dashboard, "panels").stream()
            .flatMap(panel -> Deployment.objects(panel, "targets").stream())
            .map(target -> target.getString("expr").replaceAll("\\$__\\w+", "5m"))
            .map(query -> "  - record: query\n    expr: |\n      " + query + "\n")
            .toList();
    var file =
        Files.writeString(
            folder.resolve("queries.yaml"),
            "groups:\n- name: queries\n  rules:\n" + String.join("", rules));

    assertThat(promtool("check", "rules", "--lint=none", file.toString()).awaitSuccess().stdout())
        .anyMatch(line -> line.contains(rules.size() + " rules found"));
  }

  @ParameterizedTest
  @Tag("all")
  @EnumSource(names = {"JAVA_8", "JAVA_25"})
  void theOldestAndNewestJavaServeMetricsToo(Jdk jdk) {
    try (Deployment local = new Deployment("local")) {
      AppNode other = local.node("metrics: 0", jvm -> jvm.on(jdk));
      other.call("call", "debit", "1");
      URI address = URI.create(other.awaitLogLine("Metrics are at").replaceFirst(".* ", ""));

      assertThat(Http.get(address.getPort(), "/metrics"))
          .contains("lockweave_wait_seconds_count{rule=\"account\"} 1");
      other.jvm().closeInput().awaitSuccess();
    }
  }

  private static Child promtool(String... args) {
    ProcessBuilder command = new ProcessBuilder(Tools.program("promtool").toString());
    command.command().addAll(List.of(args));
    return Child.start(command);
  }

  private static List<String> names(String text) {
    return METRIC.matcher(text).results().map(MatchResult::group).toList();
  }

  private List<String> scrape() {
    return Http.get(port, "/metrics").lines().toList();
  }

  private double value(String series) {
    String line =
        scrape().stream().filter(each -> each.startsWith(series + " ")).findFirst().orElseThrow();
    return Double.parseDouble(line.substring(series.length()));
  }
}
