package dev.lockweave.operating;

import static dev.lockweave.operating.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Tools;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Headless Chromium with one page. */
final class Browser implements AutoCloseable {
  final ChromeDriver driver;

  Browser() {
    ChromeOptions options = new ChromeOptions().setBinary(Tools.program("chromium").toFile());
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--hide-scrollbars",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(Tools.program("chromedriver").toFile())
                .build(),
            options);
  }

  void open(Object address) {
    resize(1280, 900);
    driver.get(address.toString());
  }

  void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  Object run(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** The text of each matching element, folded parts included, read in one step. */
  List<String> texts(String selector) {
    String script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)";
    return ((List<?>) run(script, selector)).stream().map(String::valueOf).toList();
  }

  String text(String selector) {
    return String.join("\n", texts(selector));
  }

  void awaitText(String selector, String... texts) {
    eventually(() -> assertThat(text(selector)).contains(texts));
  }

  /** Pixels from the top of the window. */
  double top(WebElement element) {
    return ((Number) run("return arguments[0].getBoundingClientRect().top", element)).doubleValue();
  }

  /** Gives each click its count, which the driver would guess from the time between them. */
  void tripleClick(WebElement element) {
    Map<?, ?> box =
        (Map<?, ?>) run("return arguments[0].getBoundingClientRect().toJSON()", element);
    double x = ((Number) box.get("left")).doubleValue() + 5;
    double y = ((Number) box.get("top")).doubleValue() + 5;
    for (int count = 1; count <= 3; count++) {
      for (String type : List.of("mousePressed", "mouseReleased")) {
        driver.executeCdpCommand(
            "Input.dispatchMouseEvent",
            Map.of("type", type, "x", x, "y", y, "button", "left", "clickCount", count));
      }
    }
  }

  void search(String text) {
    find("#search").sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text);
  }

  /** Saves {@code target/screenshots/NAME.png}, for a person to look at. */
  void screenshot(String name) {
    try {
      Path folder = Files.createDirectories(Path.of("target", "screenshots"));
      Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    driver.quit();
  }
}
