package dev.lockweave.operating;

import static dev.lockweave.operating.Deployment.HOSTILE_TEXT;
import static dev.lockweave.operating.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.Tools;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConsoleIT {
  private final RedisServer redis = RedisServer.start();
  private final Deployment deployment = new Deployment(redis);
  private final URI page =
      URI.create(
          deployment
              .start("console", "--port", 0, "--allow-host", "ops.test")
              .nextLine()
              .replaceFirst(".* ", ""));
  private final int port = page.getPort();

  @AfterAll
  void close() {
    deployment.close();
    redis.close();
  }

  @Test
  void itListensOnLoopbackAndAnswersOnlyToItsOwnNames() {
    assertThat(page.getHost()).isEqualTo("127.0.0.1");
    for (String host : List.of(page.getAuthority(), "localhost:9000", "[::1]:9000", "OPS.test")) {
      assertThat(Http.request(port, "GET /state.json", host))
          .startsWith("HTTP/1.1 200")
          .contains("\"nodes\":");
    }
    for (String host :
        List.of("other.test:" + port, "localhost.other.test", "127.0.0.1.other.test", "")) {
      assertThat(Http.request(port, "GET /state.json", host))
          .startsWith("HTTP/1.1 403")
          .doesNotContain("nodes");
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
  @Tag("all")
  void oneOpenPageFollowsTheFleetFromEmptyThroughTroubleToAnOutageAndBack() {
    ChromeDriver browser = browser();
    try {
      browser.get(page.toString());
      shows(browser, "#nodes", "No node is live");
      shows(browser, "#locks", "No locks are held");

      AppNode node = deployment.node();
      AppNode misconfigured = deployment.node("", jvm -> jvm.env("STOCK_KEY", "sku.trim()"));
      node.hold(HOSTILE_TEXT, "reserve", HOSTILE_TEXT);
      node.send("waiter", "call", "reserve", HOSTILE_TEXT);
      node.hold("first", "refund", "order-9");
      node.call("second", "refund", "order-9");
      String escaped = "<img src=x onerror=alert(1)>\"\\" + "u001b[2J\\" + "u000a\u00e9*";
      shows(
          browser,
          "#locks",
          "lockweave:stock:" + escaped,
          node.pid(),
          "past warn-hold",
          "CommandLoop.waitUntilEnded");
      shows(browser, "#contended", "lockweave:stock:" + escaped);
      shows(browser, "#observed", "lockweave:refund:order-9 \u00d7 1");
      shows(
          browser,
          "#rules",
          "shipment",
          "Warehouse#reserve",
          "loft \"<b>\\",
          "matches no method",
          "p99");
      shows(browser, "#disagreements", "lockweave:stock:<sku.trim()>", misconfigured.pid());
      shows(browser, "#nodes", node.pid(), misconfigured.pid());
      assertThat(browser.executeScript("return document.querySelectorAll('img').length"))
          .isEqualTo(0L);
      assertThat(
              browser.executeScript(
                  "return [...document.querySelectorAll('.bars i')].some(bar => bar.offsetHeight >"
                      + " 20)"))
          .isEqualTo(true);
      browser.executeScript("document.querySelector('#locks summary').click()");
      String before = text(browser, "#locks");
      eventually(() -> assertThat(text(browser, "#locks")).isNotEqualTo(before));
      assertThat(browser.executeScript("return document.querySelector('#locks details').open"))
          .isEqualTo(true);

      redis.kill();
      shows(browser, "#trouble", "The store is down.", "127.0.0.1:" + redis.port());
      redis.restart();
      eventually(() -> assertThat(text(browser, "#trouble")).isEmpty());

      assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
      assertThat(
              (List<?>)
                  browser.executeScript(
                      "return performance.getEntriesByType('resource').map(each => each.name)"))
          .isNotEmpty()
          .allMatch(address -> address.toString().startsWith(page.toString()));
    } finally {
      browser.quit();
    }
  }

  private static void shows(ChromeDriver browser, String selector, String... texts) {
    eventually(() -> assertThat(text(browser, selector)).contains(texts));
  }

  /** In one step, since the page may replace an element between two. */
  private static String text(ChromeDriver browser, String selector) {
    return (String)
        browser.executeScript("return document.querySelector(arguments[0]).textContent", selector);
  }

  private static ChromeDriver browser() {
    ChromeOptions options = new ChromeOptions().setBinary(Tools.program("chromium").toFile());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    return new ChromeDriver(
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Tools.program("chromedriver").toFile())
            .build(),
        options);
  }
}
