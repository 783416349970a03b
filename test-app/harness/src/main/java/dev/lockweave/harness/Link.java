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
final class Link {
  /** What is wrong with one direction. */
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

  interface Pump {
    void run() throws IOException, InterruptedException;
  }

  /** Bytes on their way; none at all mark the end of the stream. */
  private record Packet(byte[] bytes, long due) {}

  private final Socket client;
  private final Socket server;
  private final Consumer<Link> onClose;

  Link(Socket client, Socket server, Consumer<Link> onClose) throws IOException {
    this.client = client;
    this.server = server;
    this.onClose = onClose;
    client.setTcpNoDelay(true);
    server.setTcpNoDelay(true);
  }

  void start(Faults requests, Faults replies) {
    carry(client, server, requests);
    carry(server, client, replies);
  }

  void close() {
    close(client);
    close(server);
    onClose.accept(this);
  }

  // Reading and writing are apart so that the delays of packets overlap, as on a real wire.
  private void carry(Socket from, Socket to, Faults faults) {
    BlockingQueue<Packet> wire = new LinkedBlockingQueue<>();
    spawn(() -> read(from, wire, faults));
    spawn(() -> write(wire, to, faults));
  }

  private static void read(Socket from, BlockingQueue<Packet> wire, Faults faults)
      throws IOException {
    byte[] buffer = new byte[16_384];
    try {
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        wire.add(new Packet(Arrays.copyOf(buffer, count), System.nanoTime() + faults.delayNanos));
      }
    } finally {
      wire.add(new Packet(new byte[0], System.nanoTime()));
    }
  }

  private void write(BlockingQueue<Packet> wire, Socket to, Faults faults)
      throws IOException, InterruptedException {
    try {
      while (true) {
        Packet packet = wire.take();
        while (packet.due - System.nanoTime() > 0) {
          LockSupport.parkNanos(packet.due - System.nanoTime());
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

  static void spawn(Pump pump) {
    var thread =
        new Thread(
            () -> {
              try {
                pump.run();
              } catch (IOException | InterruptedException closed) {
                // A closed socket is how every pump ends.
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
