package dev.lockweave.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.store.LockStore;
import io.netty.buffer.ByteBufUtil;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Scanner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A script's text and digest. The large ones are joined from the files beside this class. */
final class LuaScript {
  /** A waiting writer renews its mark each time that it polls. */
  private static final long WRITER_WAIT_MILLIS = LockStore.POLL_MILLIS * 3 / 2;

  static final LuaScript LOCKS = withLockTypes("locks");
  static final LuaScript ADMIN = withLockTypes("admin");
  static final LuaScript PROBE =
      new LuaScript(constant("GRACE_MILLIS", RedisServerState.GRACE_MILLIS) + read("probe"));

  final String text;
  final String digest;

  LuaScript(String text) {
    this.text = text;
    try {
      digest = ByteBufUtil.hexDump(MessageDigest.getInstance("SHA-1").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static LuaScript withLockTypes(String main) {
    return new LuaScript(
        constant("FAIR_WAITER_TTL_MILLIS", LockStore.FAIR_WAITER_TTL_MILLIS)
            + constant("WRITER_WAIT_MILLIS", WRITER_WAIT_MILLIS)
            + Stream.of("common", "exclusive", "fair", "read-write", "semaphore", "window", main)
                .map(LuaScript::read)
                .collect(Collectors.joining("\n")));
  }

  private static String constant(String name, long value) {
    return "local " + name + " = " + value + "\n";
  }

  /** Without indentation and comments. */
  private static String read(String name) {
    try (Scanner file = new Scanner(LuaScript.class.getResourceAsStream(name + ".lua"), "UTF-8")) {
      return file.useDelimiter("\\A").next().replaceAll("(?m)^\\s*(--.*\\R)?", "");
    }
  }
}
