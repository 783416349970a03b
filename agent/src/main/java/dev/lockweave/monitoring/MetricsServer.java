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

/**
 * Answers scrapes. The Prometheus client's own server is not used: it starts {@code
 * java.util.logging}, and sets system properties that change the application's HTTP servers.
 */
final class MetricsServer {
  private static final int MOST_CLIENTS = 8;
  private static final int LONGEST_REQUEST = 16 << 10;
  private static final long PATIENCE_SECONDS = 10;

  private final InetSocketAddress address;
  private final MetricsSource vitals;
  private final ScheduledExecutorService timer;
  private final Set<Closeable> sockets = ConcurrentHashMap.newKeySet();

  /** One thread listens; the others last as long as their scrape. */
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          0,
          1 + MOST_CLIENTS,
          0,
          SECONDS,
          new SynchronousQueue<>(),
          DaemonThreads.named("metrics"));

  private volatile boolean listening;
  private boolean refused;

  MetricsServer(InetSocketAddress address, MetricsSource vitals, ScheduledExecutorService timer) {
    this.address = address;
    this.vitals = vitals;
    this.timer = timer;
  }

  /** Does nothing while the port is open. One that was in use is taken once it is free. */
  void open() {
    if (listening) {
      return;
    }
    String host = address.getHostString();
    String shown = (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    try {
      ServerSocket server = new ServerSocket(address.getPort(), 0, InetAddress.getByName(host));
      listening = true;
      handle(server, () -> listen(server));
      Log.info("Metrics are at http://" + shown + "/metrics");
    } catch (IOException failure) {
      if (!refused) {
        Log.error(
            "Metrics cannot be served on "
                + shown
                + ": "
                + failure.getMessage()
                + ". Locking goes on without them.");
      }
      refused = true;
    }
  }

  private void listen(ServerSocket server) throws IOException {
    try {
      while (!threads.isShutdown()) {
        Socket client = server.accept();
        handle(client, () -> answer(client));
      }
    } finally {
      listening = false;
    }
  }

  private void handle(Closeable socket, Talk talk) {
    sockets.add(socket);
    try {
      threads.execute(
          () -> {
            try {
              talk.run();
            } catch (IOException ended) {
              Log.debug("A metrics connection ended: " + ended.getMessage());
            } finally {
              drop(socket);
            }
          });
    } catch (RejectedExecutionException fullOrClosed) {
      drop(socket);
    }
  }

  private void answer(Socket client) throws IOException {
    // A socket's own time-out covers neither a trickle nor a client that does not read.
    Future<?> deadline = timer.schedule(() -> drop(client), PATIENCE_SECONDS, SECONDS);
    try {
      String request = head(new BufferedInputStream(client.getInputStream()));
      boolean found = request.matches("(?s)(GET|HEAD) /(metrics/?)?(\\?\\S*)? .*");
      byte[] body =
          found ? PrometheusText.scrape(vitals) : "Try GET /metrics\n".getBytes(ISO_8859_1);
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
      if (next < 0 || head.length() > LONGEST_REQUEST) {
        throw new IOException("the request is incomplete or too long");
      }
      head.append(next == '\r' ? "" : String.valueOf((char) next));
    }
    return head.toString();
  }

  private void drop(Closeable socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      Log.debug("A metrics socket did not close: " + e.getMessage());
    }
  }

  void close() {
    threads.shutdown();
    sockets.forEach(this::drop);
  }

  private interface Talk {
    void run() throws IOException;
  }
}
