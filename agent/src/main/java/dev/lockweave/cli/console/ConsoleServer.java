package dev.lockweave.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lockweave.host.DaemonThreads;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.StoreAdmin;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.Objects;
import java.util.Scanner;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves the page and its state. Nothing that it answers changes anything. */
public final class ConsoleServer implements AutoCloseable {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:;"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private final ExecutorService threads =
      Executors.newCachedThreadPool(DaemonThreads.named("console"));
  private final Set<String> hosts = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final HttpServer server;
  private final ConsoleState state;
  private final String bind;

  public ConsoleServer(
      Settings settings, StoreAdmin admin, String bind, int port, Collection<String> moreHosts)
      throws IOException {
    this.state = new ConsoleState(settings, admin);
    this.bind = bind.contains(":") && !bind.startsWith("[") ? "[" + bind + "]" : bind;
    hosts.addAll(moreHosts);
    hosts.add("localhost");
    hosts.add(bind);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName(bind), port), 0);
    server.setExecutor(threads);
    server.createContext("/", this::answer);
    server.start();
  }

  public String url() {
    return "http://" + bind + ":" + server.getAddress().getPort() + "/";
  }

  public boolean isLoopback() {
    return server.getAddress().getAddress().isLoopbackAddress();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (!isForUs(exchange.getRequestHeaders())) {
      send(exchange, 403, "text/plain", "This host name is not allowed. See --allow-host.\n");
    } else if (!exchange.getRequestMethod().matches("GET|HEAD")) {
      exchange.getResponseHeaders().set("Allow", "GET, HEAD");
      send(exchange, 405, "text/plain", "The console is read-only.\n");
    } else if (path.equals("/state.json")) {
      send(exchange, 200, "application/json", state.json());
    } else if (path.equals("/")) {
      send(exchange, 200, "text/html", resource("index.html"));
    } else if (path.equals("/console.css")) {
      send(exchange, 200, "text/css", resource("console.css"));
    } else if (path.matches("/(console|parts|sections)\\.js")) {
      send(exchange, 200, "text/javascript", resource(path.substring(1)));
    } else {
      send(exchange, 404, "text/plain", "There is no such page.\n");
    }
  }

  /**
   * Another site can point its own name at this address and have a browser read the page. It cannot
   * make the browser send a bare address as the host of a page that the site may read.
   */
  private boolean isForUs(Headers request) {
    String host = Objects.toString(request.getFirst("Host"), "").replaceFirst(":\\d+$", "");
    boolean address =
        isLoopback()
            ? host.matches("127(\\.\\d{1,3}){3}|\\[::1]")
            : host.matches("\\d{1,3}(\\.\\d{1,3}){3}|\\[[\\p{XDigit}:.]+]");
    return address || hosts.contains(host);
  }

  private static String resource(String name) {
    try (Scanner text = new Scanner(ConsoleServer.class.getResourceAsStream(name), UTF_8.name())) {
      return text.useDelimiter("\\A").next();
    }
  }

  private static void send(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", type + "; charset=utf-8");
    headers.set("Content-Security-Policy", POLICY);
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Cache-Control", "no-store");
    byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : text.getBytes(UTF_8);
    try {
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    } finally {
      exchange.close();
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
