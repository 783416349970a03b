package dev.lockweave.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lockweave.host.DaemonThreads;
import dev.lockweave.monitoring.fleet.LockListing;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.text.Printable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Scanner;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves the page and its state. Nothing that it answers changes anything. */
public final class ConsoleServer implements AutoCloseable {
  private static final String CONTENT_SECURITY_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:;"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private static final int MAX_LOCKS = 2000;

  private final ExecutorService threads =
      Executors.newCachedThreadPool(DaemonThreads.named("console"));
  private final Set<String> hosts = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final HttpServer server;
  private final BackgroundStoreReader reader;
  private final String bind;

  public ConsoleServer(
      Settings settings, StoreAdmin admin, String bind, int port, Collection<String> moreHosts)
      throws IOException {
    this.reader =
        new BackgroundStoreReader(
            keyFilter -> new LockListing(admin, settings, keyFilter), threads);
    this.bind = bind.contains(":") && !bind.startsWith("[") ? "[" + bind + "]" : bind;
    moreHosts.forEach(host -> hosts.add(withoutPort(host)));
    hosts.add("localhost");
    hosts.add(bind);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName(bind), port), 0);
    server.setExecutor(threads);
    server.createContext("/", this::respond);
    server.start();
  }

  public String url() {
    return "http://" + bind + ":" + server.getAddress().getPort() + "/";
  }

  public boolean isLoopback() {
    return server.getAddress().getAddress().isLoopbackAddress();
  }

  private void respond(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (!isAllowedHost(exchange.getRequestHeaders())) {
      send(exchange, 403, "text/plain", "This host name is not allowed. See --allow-host.\n");
    } else if (!exchange.getRequestMethod().matches("GET|HEAD")) {
      exchange.getResponseHeaders().set("Allow", "GET, HEAD");
      send(exchange, 405, "text/plain", "The console is read-only.\n");
    } else if (path.equals("/state.json")) {
      sendState(exchange);
    } else if (path.equals("/")) {
      send(exchange, 200, "text/html", resource("index.html"));
    } else if (path.equals("/console.css")) {
      send(exchange, 200, "text/css", resource("console.css"));
    } else if (path.matches("/(console|dom|widgets|sections)\\.js")) {
      send(exchange, 200, "text/javascript", resource(path.substring(1)));
    } else {
      send(exchange, 404, "text/plain", "There is no such page.\n");
    }
  }

  private void sendState(HttpExchange exchange) throws IOException {
    Map<String, String> query = parameters(exchange);
    String limit = query.getOrDefault("limit", "200");
    if (!limit.matches("\\d{1,9}")) {
      send(exchange, 400, "text/plain", "The limit must be a whole number.\n");
      return;
    }
    try {
      JsonObject state =
          reader.json(
              query.getOrDefault("search", ""),
              Math.min(Integer.parseInt(limit), MAX_LOCKS),
              query.containsKey("newSearch"));
      send(exchange, 200, "application/json", Printable.ascii(JsonWriter.string(state)));
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      exchange.close();
    }
  }

  private static Map<String, String> parameters(HttpExchange exchange) throws IOException {
    Map<String, String> parameters = new HashMap<>();
    for (String pair :
        Objects.toString(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      parameters.put(parts[0], parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8.name()));
    }
    return parameters;
  }

  /**
   * Guards against DNS rebinding, in which another site points its own name at this address. A bare
   * IP address is safe, since a browser does not let another site read that page.
   */
  private boolean isAllowedHost(Headers request) {
    String host = withoutPort(Objects.toString(request.getFirst("Host"), ""));
    boolean address =
        isLoopback()
            ? host.matches("127(\\.\\d{1,3}){3}|\\[::1]")
            : host.matches("\\d{1,3}(\\.\\d{1,3}){3}|\\[[\\p{XDigit}:.]+]");
    return address || hosts.contains(host);
  }

  private static String withoutPort(String host) {
    return host.replaceFirst(":\\d+$", "");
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
    headers.set("Content-Security-Policy", CONTENT_SECURITY_POLICY);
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
