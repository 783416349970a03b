package dev.lockweave.harness;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.UnaryOperator;

/**
 * A private WildFly with its stock configuration, on free loopback ports. A test that uses it is
 * tagged "all".
 *
 * <pre>{@code
 * try (var server = WildFlyServer.launch(jvm -> jvm.rules(yaml), war).awaitStart()) {
 *   server.get("/shop/orders");
 * }
 * }</pre>
 */
public final class WildFlyServer implements AutoCloseable {
  private static final Duration START_PATIENCE = Duration.ofMinutes(5);

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Path base = Leftovers.folder();
  private final int port = Ports.free();
  private final Child process;

  private WildFlyServer(UnaryOperator<Jvm> setUp, Path... deployments) {
    Path home = home();
    try (var files = Unchecked.get(() -> Files.list(home.resolve("standalone/configuration")))) {
      files.forEach(file -> copy(file, base.resolve("configuration")));
    }
    Unchecked.get(() -> Files.createDirectories(deployments()));
    for (Path deployment : deployments) {
      copy(deployment, deployments());
    }
    Jvm jvm =
        Jvm.jar(home.resolve("jboss-modules.jar"))
            .options("-Xms256m", "-Xmx512m", "-XX:MetaspaceSize=256m")
            .property("java.net.preferIPv4Stack", true)
            .property("org.jboss.boot.log.file", base.resolve("log/server.log"))
            .property(
                "logging.configuration", base.resolve("configuration/logging.properties").toUri())
            .args("-mp", home.resolve("modules"), "org.jboss.as.standalone")
            .args("-Djboss.home.dir=" + home, "-Djboss.server.base.dir=" + base)
            .args("-Djboss.node.name=node-" + port, "-Djboss.tx.node.id=" + port)
            .args("-Djboss.http.port=" + port, "-Djboss.https.port=" + Ports.free())
            .args("-Djboss.management.http.port=" + Ports.free());
    process = setUp.apply(jvm).start();
  }

  /**
   * Returns at once, so that several servers can start side by side.
   *
   * @param setUp adds the agent and any system properties
   * @param deployments archives, and descriptors such as a data source's
   */
  public static WildFlyServer launch(UnaryOperator<Jvm> setUp, Path... deployments) {
    return new WildFlyServer(setUp, deployments);
  }

  /** Waits until the server has started, and fails if anything could not be deployed. */
  public WildFlyServer awaitStart() {
    // WFLYSRV0025 is "started", and WFLYSRV0026 is "started (with errors)".
    String started = process.patience(START_PATIENCE).awaitLine(") started ");
    process.patience(Child.PATIENCE);
    if (!started.contains("WFLYSRV0025")) {
      throw new AssertionError("WildFly started with errors: " + process);
    }
    return this;
  }

  /** The server's JVM. WildFly logs to its standard output. */
  public Child process() {
    return process;
  }

  /** The folder that the server scans, every five seconds, for archives to deploy. */
  public Path deployments() {
    return base.resolve("deployments");
  }

  public URI uri(String path) {
    return URI.create("http://127.0.0.1:" + port + path);
  }

  public HttpResponse<String> get(String path) {
    var request = HttpRequest.newBuilder(uri(path)).timeout(Child.PATIENCE).build();
    return Unchecked.get(() -> http.send(request, HttpResponse.BodyHandlers.ofString()));
  }

  @Override
  public void close() {
    process.close();
  }

  private static Path home() {
    try (var entries = Unchecked.get(() -> Files.list(Tools.home("wildfly")))) {
      return entries.filter(Files::isDirectory).findFirst().orElseThrow();
    }
  }

  private static void copy(Path file, Path folder) {
    Unchecked.get(
        () -> Files.copy(file, Files.createDirectories(folder).resolve(file.getFileName())));
  }
}
