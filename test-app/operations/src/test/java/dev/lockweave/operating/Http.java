package dev.lockweave.operating;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.harness.Child;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;

/** Requests written out by hand, since the JDK's client will not send another Host. */
final class Http {
  private Http() {}

  /** The whole response, from its status line on. */
  static String request(int port, String methodAndPath, String host) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout((int) Child.PATIENCE.toMillis());
      String text = methodAndPath + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(text.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String get(int port, String path) {
    String[] response = request(port, "GET " + path, "localhost").split("\r\n\r\n", 2);
    if (!response[0].startsWith("HTTP/1.1 200")) {
      throw new AssertionError(response[0]);
    }
    return response[1];
  }
}
