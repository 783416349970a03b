package dev.lockweave.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A loopback TCP proxy that simulates a bad network. Faults last until {@connection #heal()}. */
public final class FaultProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket listener = Unchecked.get(() -> new ServerSocket(0, 512, LOOPBACK));
  private final Set<ProxiedConnection> connections = ConcurrentHashMap.newKeySet();
  private final ProxiedConnection.Faults requests = new ProxiedConnection.Faults();
  private final ProxiedConnection.Faults replies = new ProxiedConnection.Faults();
  private final int serverPort;
  private boolean refusing;

  private FaultProxy(int serverPort) {
    this.serverPort = serverPort;
  }

  public static FaultProxy to(int serverPort) {
    var proxy = new FaultProxy(serverPort);
    ProxiedConnection.startThread(proxy::accept);
    return proxy;
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** The proxy's address, when the server is Redis. */
  public String url() {
    return "redis://127.0.0.1:" + port();
  }

  /** Adds this much to each round trip, and leaves the bandwidth as it is. */
  public void delay(Duration delay) {
    replies.delayNanos = delay.toNanos();
  }

  /** Requests reach the server only after healing. */
  public void holdRequests() {
    requests.hold(true);
  }

  /** The server acts on requests, but its replies arrive only after healing. */
  public void holdReplies() {
    replies.hold(true);
  }

  /** Connections stay open and nothing crosses. As with TCP, it all arrives after healing. */
  public void blackHole() {
    holdRequests();
    holdReplies();
  }

  /** The server acts on requests, and each reply is lost together with its connection. */
  public void dropReplies() {
    replies.dropping = true;
  }

  /** Closes every connection, losing what is on its way. New ones are accepted. */
  public synchronized void cut() {
    connections.forEach(ProxiedConnection::close);
  }

  /** Closes every connection, and each new one. */
  public synchronized void refuse() {
    refusing = true;
    cut();
  }

  public synchronized void heal() {
    refusing = false;
    requests.heal();
    replies.heal();
  }

  public int connections() {
    return connections.size();
  }

  @Override
  public synchronized void close() {
    refuse();
    ProxiedConnection.close(listener);
    requests.heal();
    replies.heal();
  }

  private void accept() throws IOException {
    while (true) {
      connect(listener.accept());
    }
  }

  private synchronized void connect(Socket client) {
    if (refusing) {
      ProxiedConnection.close(client);
      return;
    }
    try {
      var connection =
          new ProxiedConnection(client, new Socket(LOOPBACK, serverPort), connections::remove);
      connections.add(connection);
      connection.start(requests, replies);
    } catch (IOException serverIsDown) {
      ProxiedConnection.close(client);
    }
  }
}
