package dev.lockweave.monitoring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Answers scrapes. The Prometheus client's own server is not used: it starts {@code
 * java.util.logging}, and sets system properties that change the application's HTTP servers.
 */
final class MetricsServer {
  private static final int MAX_CLIENTS = 8;
  private static final int MAX_REQUEST_CHARS = 16 << 10;
  private static final long CLIENT_TIMEOUT_SECONDS = 10;

  private final InetSocketAddress address;
  private final MetricsSource source;
  private final ScheduledExecutorService timer;
  private final Set<Closeable> sockets = ConcurrentHashMap.newKeySet();

  /** Each thread lasts as long as its scrape. */
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          0, MAX_CLIENTS, 0, SECONDS, new SynchronousQueue<>(), DaemonThreads.named("metrics"));

  private @Nullable ServerSocket server;
  private @Nullable Thread acceptor;
  private boolean bindFailureLogged;

  MetricsServer(InetSocketAddress address, MetricsSource source, ScheduledExecutorService timer) {
    this.address = address;
    this.source = source;
    this.timer = timer;
  }

  /**
   * Is called repeatedly, so that a port which was in use is taken once it is free, and a thread
   * that an error has ended is replaced.
   */
  synchronized void ensureServing() {
    if (server == null && !threads.isShutdown()) {
      bind();
    }
    ServerSocket bound = server;
    if (bound != null && !bound.isClosed() && (acceptor == null || !acceptor.isAlive())) {
      acceptor = DaemonThreads.named("metrics").newThread(() -> acceptClients(bound));
      acceptor.start();
    }
  }

  private void bind() {
    String host = address.getHostString();
    String shownHost = host.contains(":") ? "[" + host + "]" : host;
    try {
      if (!bindFailureLogged) {
        // A class that first initializes while the heap is full stays unusable, so load them now.
        PrometheusText.scrape(source);
      }
      server = new ServerSocket(address.getPort(), 0, InetAddress.getByName(host));
      sockets.add(server);
      Log.info("Metrics are at http://" + shownHost + ":" + server.getLocalPort() + "/metrics");
    } catch (IOException failure) {
      if (!bindFailureLogged) {
        Log.error(
            "Metrics cannot be served on "
                + shownHost
                + ":"
                + address.getPort()
                + ": "
                + failure.getMessage()
                + ". Locking goes on without them.");
      }
      bindFailureLogged = true;
    }
  }

  private void acceptClients(ServerSocket bound) {
    try {
      while (!bound.isClosed()) {
        serveInBackground(bound.accept());
      }
    } catch (IOException failure) {
      Log.debug("The metrics port stopped accepting: " + failure.getMessage());
    }
  }

  private void serveInBackground(Socket client) {
    try {
      sockets.add(client);
      threads.execute(() -> serve(client));
    } catch (RejectedExecutionException | OutOfMemoryError noThread) {
      closeSocket(client);
    }
  }

  private void serve(Socket client) {
    try {
      respond(client);
    } catch (IOException ended) {
      Log.debug("A metrics connection ended: " + ended.getMessage());
    } finally {
      closeSocket(client);
    }
  }

  private void respond(Socket client) throws IOException {
    // A socket time-out would not stop a client that sends very slowly, or never reads.
    Future<?> deadline = timer.schedule(() -> closeSocket(client), CLIENT_TIMEOUT_SECONDS, SECONDS);
    try {
      String request = head(new BufferedInputStream(client.getInputStream()));
      boolean found = request.matches("(?s)(GET|HEAD) /(metrics/?)?(\\?\\S*)? .*");
      byte[] body =
          found ? PrometheusText.scrape(source) : "Try GET /metrics\n".getBytes(ISO_8859_1);
      String head =
          (found ? "HTTP/1.1 200 OK" : "HTTP/1.1 404 Not Found")
              + ("\r\nContent-Type: " + PrometheusText.CONTENT_TYPE)
              + ("\r\nContent-Length: " + body.length)
              + "\r\nConnection: close\r\n\r\n";
      OutputStream out = client.getOutputStream();
      out.write(head.getBytes(ISO_8859_1));
      out.write(body, 0, request.startsWith("HEAD") ? 0 : body.length);
    } finally {
      deadline.cancel(false);
    }
  }

  private static String head(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\n\n", head.length() - 2) < 0) {
      int next = in.read();
      if (next < 0 || head.length() > MAX_REQUEST_CHARS) {
        throw new IOException("the request is incomplete or too long");
      }
      head.append(next == '\r' ? "" : String.valueOf((char) next));
    }
    return head.toString();
  }

  private void closeSocket(Closeable socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      Log.debug("A metrics socket did not close: " + e.getMessage());
    }
  }

  synchronized void close() {
    threads.shutdown();
    sockets.forEach(this::closeSocket);
  }
}
