package dev.lockweave.operating;

import static dev.lockweave.operating.Deployment.HOSTILE_TEXT;
import static dev.lockweave.operating.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.sun.net.httpserver.HttpServer;
import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.Ports;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLConnection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.logging.LogType;

/** The console in a real browser. */
@Tag("all")
class ConsolePageIT {
  private static final String ESCAPED =
      "<img src=x onerror=alert(1)>\"\\" + "u001b[2J\\" + "u000a\u00e9*";

  @AutoClose private static final Browser BROWSER = new Browser();

  private final RedisServer redis = RedisServer.start();
  private final Deployment deployment = new Deployment(redis);

  @AfterEach
  void close() {
    BROWSER.open("about:blank");
    BROWSER.driver.manage().logs().get(LogType.BROWSER);
    deployment.close();
    redis.close();
  }

  @Test
  void oneOpenPageFollowsTheFleetFromEmptyThroughTroubleToAnOutageAndBack() {
    URI page = deployment.console();
    BROWSER.open(page);
    BROWSER.awaitText("#nodes", "No node is live");
    BROWSER.awaitText("#locks", "No locks are held");

    int metrics = Ports.free();
    AppNode node = deployment.node("metrics: " + metrics, jvm -> jvm);
    AppNode misconfigured =
        deployment.node(
            "", jvm -> jvm.env("STOCK_KEY", "sku.trim()").env("REFUND_MODE", "enforce"));
    node.hold(HOSTILE_TEXT, "reserve", HOSTILE_TEXT);
    misconfigured.send("waiter", "call", "reserve", HOSTILE_TEXT);
    node.hold("first", "accept", "order-9");
    node.call("second", "accept", "order-9");
    node.call("other", "reject", "order-10");
    node.send("keyless", "callWithNull", "reject");

    BROWSER.awaitText(
        "#locks",
        "lockweave:stock:" + ESCAPED,
        node.pid(),
        "past warn-hold",
        "CommandLoop.waitUntilEnded");
    BROWSER.awaitText("#locks .waiters", "waiting ", "waiter on ", misconfigured.pid());
    BROWSER.awaitText("#contended", "lockweave:stock:" + ESCAPED);
    BROWSER.awaitText("#observed", "lockweave:returns:order-9", "\u00d7 1");
    awaitObserved("Returns#accept", "2", "1", "0", "0");
    awaitObserved("Returns#reject", "2", "0", "0", "1");
    BROWSER.awaitText(
        "#rules", "shipment", "Warehouse#reserve", "loft \"<b>\\", "matches no method", "p99");
    assertThat(BROWSER.texts("#rules .mode"))
        .satisfiesExactlyInAnyOrder(
            mode -> assertThat(mode).startsWith("observe").endsWith("(" + node.pid() + ")"),
            mode ->
                assertThat(mode).startsWith("enforce").endsWith("(" + misconfigured.pid() + ")"));
    BROWSER.awaitText("#disagreements", "lockweave:stock:<sku.trim()>", misconfigured.pid());
    BROWSER.awaitText("#nodes", node.pid(), misconfigured.pid());
    assertThat(BROWSER.texts("img")).isEmpty();
    assertThat(
            BROWSER.run(
                "return [...document.querySelectorAll('.bars i')].some(i => i.offsetHeight > 20)"))
        .isEqualTo(true);
    BROWSER.resize(1280, 2600);
    BROWSER.screenshot("wide");
    itFitsAPhone();

    redis.kill();
    BROWSER.awaitText("#failure", "The store cannot be read.", "127.0.0.1:" + redis.port());
    node.call("during-outage", "reject", "order-11");
    eventually(
        () ->
            assertThat(Http.get(metrics, "/metrics"))
                .contains("lockweave_observed_unchecked_total{rule=\"returns\"} 1.0"));
    redis.restart();
    eventually(() -> assertThat(BROWSER.text("#failure")).isEmpty());
    awaitObserved("Returns#reject", "3", "0", "1", "1");

    assertThat(BROWSER.driver.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    assertThat(
            (List<?>)
                BROWSER.run("return performance.getEntriesByType('resource').map(e => e.name)"))
        .isNotEmpty()
        .allMatch(address -> address.toString().startsWith(page.toString()));
  }

  /** The counts are calls, overlaps, unchecked calls and calls that would fail. */
  private static void awaitObserved(String method, String... counts) {
    String cells = "#observed tbody[data-id*='" + method + "'] .number";
    eventually(() -> assertThat(BROWSER.texts(cells)).containsExactly(counts));
  }

  private static void itFitsAPhone() {
    BROWSER.resize(390, 3200);
    BROWSER.screenshot("narrow");
    assertThat(
            BROWSER.run(
                "return [...document.querySelectorAll('td, input, nav, #freshness')]"
                    + ".filter(e => e.getBoundingClientRect().right > 390).map(e => e.textContent)"))
        .isEqualTo(List.of());
    assertThat(BROWSER.find("#locks td[data-label=Age]").isDisplayed()).isTrue();
    assertThat(BROWSER.find("#observed td[data-label=Overlaps]").isDisplayed()).isTrue();
  }

  @Test
  void oneKeyIsFoundAmongTwentyThousandLocksAndTwoHundredRules() {
    String rules =
        IntStream.range(0, 200)
            .mapToObj(
                i -> "  - {method: com.acme.depot.Other#job%d, name: job-%d}\n".formatted(i, i))
            .collect(Collectors.joining());
    AppNode node = deployment.node(rules, jvm -> jvm);
    node.hold("batch-1", "reserveAll", "1..10000");
    node.hold("batch-2", "reserveAll", "10001..20000");
    IntStream.rangeClosed(19_001, 19_065)
        .forEach(i -> node.send("w" + i, "call", "reserve", "sku-" + i));
    // The console seldom reads this many locks, so its first read has to find the waiters.
    eventually(
        () ->
            assertThat(redis.jedis().hvals("lockweave_nodes:all"))
                .anyMatch(status -> status.contains("\"waiting\":65,")));
    BROWSER.open(deployment.console());

    BROWSER.awaitText("#totals", "Locks held20,000", "Calls waiting65");
    eventually(
        () ->
            assertThat(BROWSER.texts("#locks tbody"))
                .hasSize(20)
                .allMatch(row -> row.contains("waiting ")));
    assertThat(BROWSER.texts("#rules b")).hasSize(20).startsWith("stock");
    eventually(
        () -> assertThat(BROWSER.texts("#contended .number:not(th)")).hasSize(6).containsOnly("1"));
    BROWSER.find("nav a[href='#nodes']").click();
    assertThat(BROWSER.top(BROWSER.find("#nodes"))).isBetween(0.0, 900.0);
    BROWSER.find("#locks .more").sendKeys(Keys.ENTER);
    eventually(
        () ->
            assertThat(BROWSER.texts("#locks tbody"))
                .hasSize(200)
                .allMatch(row -> row.contains("past warn-hold")));

    find("SKU-17777", "lockweave:stock:sku-17777");
    node.hold("latest", "debit", "order 4711");
    find("order 4711", "lockweave:account:order 4711");
    BROWSER.search("job-199");
    eventually(() -> assertThat(BROWSER.texts("#rules b")).containsExactly("job-199"));
  }

  private static void find(String text, String key) {
    BROWSER.search(text);
    eventually(() -> assertThat(BROWSER.texts("#locks .key code")).containsExactly(key));
  }

  @Test
  void aKeyIsCopiedExactlyAndARefreshDisturbsNeitherTheFocusNorTheRowNorTheSelection() {
    AppNode node = deployment.node();
    node.hold("long", "debit", "x".repeat(1000));
    node.hold("spaces", "reserve", "two  spaces");
    BROWSER.open(deployment.console());
    BROWSER.awaitText("#locks", "Stack of the holder");
    String key = "lockweave:stock:two  spaces";
    String row = "#locks tbody[data-id$='" + key + "'] ";

    assertThat(BROWSER.find("#locks tbody[data-id$=xxx]").getSize().height).isLessThan(100);
    BROWSER.tripleClick(BROWSER.find(row + ".key code"));
    assertThat(selection()).isEqualTo(key);
    String age = BROWSER.text(row + "[data-label=Age]");
    eventually(() -> assertThat(BROWSER.text(row + "[data-label=Age]")).isNotEqualTo(age));
    assertThat(selection()).isEqualTo(key);

    WebElement stack = BROWSER.find(row + "summary");
    stack.sendKeys(Keys.ENTER);
    double top = BROWSER.top(stack);
    for (int i = 0; i < 10; i++) {
      node.hold("holder-" + i, "reserve", "awaited-" + i);
      node.send("waiter-" + i, "call", "reserve", "awaited-" + i);
    }
    eventually(() -> assertThat(BROWSER.texts("#locks .waiters")).hasSize(10));
    assertThat(BROWSER.texts("#locks .key code").indexOf(key)).isEqualTo(10);
    // Each of the ten new rows may come in a refresh of its own, which scrolls by whole pixels.
    assertThat(BROWSER.top(stack)).isCloseTo(top, within(10.0));
    assertThat(BROWSER.driver.switchTo().activeElement()).isEqualTo(stack);
    assertThat(BROWSER.find(row + "pre").isDisplayed()).isTrue();

    BROWSER.find(row + ".copy").click();
    BROWSER.find("#search").sendKeys(Keys.chord(Keys.CONTROL, "v"));
    assertThat(BROWSER.find("#search").getDomProperty("value")).isEqualTo(key);
  }

  /** A browser ends a selected line with a line break. */
  private static String selection() {
    return BROWSER.run("return getSelection().toString()").toString().replaceFirst("\n+$", "");
  }

  @Test
  void deadlocksDeadHoldersAndAsynchronousHoldsAreNamedAndAStalledPageIsNotCurrent() {
    AppNode one = deployment.node();
    AppNode two = deployment.node();
    AppNode killed = deployment.node();
    killed.hold("teller", "debit", "4711");
    killed.jvm().kill();
    // The lock must outlast its node's status, however slow the machine is.
    redis.jedis().pexpire("lockweave:account:4711", 600_000);
    one.call("exporter", "export", "sales");
    StuckCallScenario.deadlock(one, two);

    try (FaultProxy proxy = FaultProxy.to(deployment.console().getPort())) {
      BROWSER.open("http://127.0.0.1:" + proxy.port());
      BROWSER.awaitText(
          "#deadlocks",
          "Deadlock cycle",
          one.pid(),
          two.pid(),
          "holds lockweave:stock:kettle and waits for lockweave:stock:toaster");
      BROWSER.awaitText("#locks tbody[data-id$='export:sales']", "past warn-hold");
      BROWSER.awaitText("#locks tbody[data-id$='account:4711']", "dead node");
      assertThat(BROWSER.texts("#locks .tag")).containsOnlyOnce("dead node");
      BROWSER.awaitText("body.current #freshness", "Updated");
      BROWSER.resize(1280, 868);
      BROWSER.screenshot("console");

      // The page is stale only until its request times out, and a poll could miss those seconds.
      BROWSER.run(
          """
          new MutationObserver(() => {
            if (document.body.className === 'stale') {
              window.textWhileStale = document.getElementById('freshness').textContent;
            }
          }).observe(document.body, {attributes: true});
          """);
      proxy.holdReplies();
      eventually(
          () ->
              assertThat((String) BROWSER.run("return window.textWhileStale"))
                  .startsWith("Not current"));
      proxy.heal();
      BROWSER.awaitText("body.current #freshness", "Updated");
    }
  }

  @Test
  void aWrongPasswordAndAProxysErrorAreShownAsSuch() throws IOException {
    AtomicBoolean failing = new AtomicBoolean();
    redis.jedis().configSet("requirepass", "the-right-password");
    try (Deployment refused = new Deployment("redis://:hunter2hunter2@127.0.0.1:" + redis.port())) {
      HttpServer proxy = reverseProxy(refused.console(), failing);
      try {
        BROWSER.open("http://127.0.0.1:" + proxy.getAddress().getPort());
        BROWSER.awaitText("#failure", "password");
        assertThat(BROWSER.text("#failure")).doesNotContain("hunter2", "is down");
        BROWSER.screenshot("wrong-password");

        failing.set(true);
        BROWSER.awaitText("#failure", "HTTP 502");
      } finally {
        proxy.stop(0);
      }
    }
  }

  /** Passes requests on to the console, or answers 502 while {@code failing} is set. */
  private static HttpServer reverseProxy(URI console, AtomicBoolean failing) throws IOException {
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(
        "/",
        exchange -> {
          try (exchange) {
            if (failing.get()) {
              exchange.sendResponseHeaders(502, -1);
              return;
            }
            URLConnection upstream =
                console.resolve(exchange.getRequestURI()).toURL().openConnection();
            exchange.getResponseHeaders().set("Content-Type", upstream.getContentType());
            exchange.sendResponseHeaders(200, 0);
            upstream.getInputStream().transferTo(exchange.getResponseBody());
          }
        });
    proxy.start();
    return proxy;
  }
}
