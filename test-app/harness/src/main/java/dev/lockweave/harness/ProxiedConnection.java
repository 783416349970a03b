package dev.lockweave.harness;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** One connection through a {@link FaultProxy}. */
final class ProxiedConnection {
  /** The faults of one direction. */
  static final class Faults {
    volatile long delayNanos;
    volatile boolean dropping;
    private boolean held;

    synchronized void hold(boolean held) {
      this.held = held;
      notifyAll();
    }

    void heal() {
      delayNanos = 0;
      dropping = false;
      hold(false);
    }

    synchronized void awaitOpen() throws InterruptedException {
      while (held) {
        wait();
      }
    }
  }

  interface SocketTask {
    void run() throws IOException, InterruptedException;
  }

  /** Bytes on their way; none at all mark the end of the stream. */
  private record Packet(byte[] bytes, long dueNanos) {}

  private final Socket client;
  private final Socket server;
  private final Consumer<ProxiedConnection> onClose;

  ProxiedConnection(Socket client, Socket server, Consumer<ProxiedConnection> onClose)
      throws IOException {
    this.client = client;
    this.server = server;
    this.onClose = onClose;
    client.setTcpNoDelay(true);
    server.setTcpNoDelay(true);
  }

  void start(Faults requests, Faults replies) {
    forward(client, server, requests);
    forward(server, client, replies);
  }

  void close() {
    close(client);
    close(server);
    onClose.accept(this);
  }

  // Reading and writing have a thread each, so that the delays of packets overlap, as on a real
  // network.
  private void forward(Socket from, Socket to, Faults faults) {
    BlockingQueue<Packet> inTransit = new LinkedBlockingQueue<>();
    startThread(() -> read(from, inTransit, faults));
    startThread(() -> write(inTransit, to, faults));
  }

  private static void read(Socket from, BlockingQueue<Packet> inTransit, Faults faults)
      throws IOException {
    byte[] buffer = new byte[16_384];
    try {
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        inTransit.add(
            new Packet(Arrays.copyOf(buffer, count), System.nanoTime() + faults.delayNanos));
      }
    } finally {
      inTransit.add(new Packet(new byte[0], System.nanoTime()));
    }
  }

  private void write(BlockingQueue<Packet> inTransit, Socket to, Faults faults)
      throws IOException, InterruptedException {
    try {
      while (true) {
        Packet packet = inTransit.take();
        while (packet.dueNanos - System.nanoTime() > 0) {
          LockSupport.parkNanos(packet.dueNanos - System.nanoTime());
        }
        faults.awaitOpen();
        if (packet.bytes.length == 0 || faults.dropping) {
          return;
        }
        to.getOutputStream().write(packet.bytes);
      }
    } finally {
      close();
    }
  }

  static void startThread(SocketTask task) {
    var thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException | InterruptedException closed) {
                // A closed socket is how every task ends.
              }
            },
            "fault-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
