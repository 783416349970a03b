package com.acme.weaving;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Set;
import java.util.TreeSet;

/** Asks Redis which locks are held, so that a method can report those it runs under. */
public final class HeldLocks {
  private static final String PREFIX = "lockweave:";

  private HeldLocks() {}

  public static String keys() {
    try (Socket redis = new Socket(InetAddress.getLoopbackAddress(), Integer.getInteger("redis"))) {
      redis.getOutputStream().write(("KEYS " + PREFIX + "*\r\n").getBytes(UTF_8));
      BufferedReader in = new BufferedReader(new InputStreamReader(redis.getInputStream(), UTF_8));
      Set<String> keys = new TreeSet<>();
      for (int left = Integer.parseInt(in.readLine().substring(1)); left > 0; left--) {
        in.readLine();
        keys.add(in.readLine().substring(PREFIX.length()));
      }
      return keys.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
