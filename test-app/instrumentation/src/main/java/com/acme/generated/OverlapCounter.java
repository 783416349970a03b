package com.acme.generated;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Counts, in Redis and apart from the agent, the bodies that are running for each lock. */
final class OverlapCounter {
  static final Set<String> VIOLATIONS = ConcurrentHashMap.newKeySet();

  private static final ThreadLocal<Socket> CONNECTIONS = new ThreadLocal<>();

  private OverlapCounter() {}

  static void enter(Call call) {
    if (call.mustBeLocked && !call.isReentrant && ask("INCR running:" + lock(call)) > 1) {
      VIOLATIONS.add("overlap in m" + call.method);
    }
    requireLockKey(call);
  }

  static void leave(Call call) {
    requireLockKey(call);
    if (call.mustBeLocked && !call.isReentrant) {
      ask("DECR running:" + lock(call));
    }
  }

  /** Also finds an unlocked body that happens to overlap no other. */
  private static void requireLockKey(Call call) {
    if (call.mustBeLocked && ask("EXISTS lockweave:" + lock(call)) == 0) {
      VIOLATIONS.add("no lock in m" + call.method);
    }
  }

  private static String lock(Call call) {
    return "m" + call.method + ":" + call.key;
  }

  private static int ask(String command) {
    try {
      if (CONNECTIONS.get() == null) {
        CONNECTIONS.set(new Socket(InetAddress.getLoopbackAddress(), Integer.getInteger("redis")));
      }
      Socket redis = CONNECTIONS.get();
      redis.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
      String reply =
          new BufferedReader(new InputStreamReader(redis.getInputStream(), UTF_8), 32).readLine();
      return Integer.parseInt(reply.substring(1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
