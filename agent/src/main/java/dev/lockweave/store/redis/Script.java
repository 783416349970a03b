package dev.lockweave.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.store.LockStore;
import io.netty.buffer.ByteBufUtil;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Lua script, joined from the files beside this class. */
final class Script {
  static final Script LOCKS = new Script("locks");
  static final Script REGISTRY = new Script("registry");

  private final String text;
  private final String digest;

  private Script(String main) {
    text =
        Stream.of("common", "exclusive", "fair", "read-write", "semaphore", "window", main)
            .map(Script::read)
            .collect(
                Collectors.joining("\n", "local PLACE = " + LockStore.PLACE_MILLIS + "\n", ""));
    try {
      digest = ByteBufUtil.hexDump(MessageDigest.getInstance("SHA-1").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The start of a call on keys of one slot, up to the second of common.lua's arguments. */
  List<String> call(boolean byDigest, List<String> keys, Names names) {
    List<String> command = new ArrayList<>(8 + 5 * keys.size());
    command.add(byDigest ? "EVALSHA" : "EVAL");
    command.add(byDigest ? digest : text);
    command.add(Integer.toString(keys.size()));
    String slotTag = "";
    for (String key : keys) {
      command.add(key);
      slotTag = names.isAwkward(key) ? names.slotTag(key) : slotTag;
    }
    command.add(names.sharded ? "spublish" : "publish");
    command.add(slotTag);
    return command;
  }

  private static String read(String name) {
    try (Scanner file = new Scanner(Script.class.getResourceAsStream(name + ".lua"), "UTF-8")) {
      return file.useDelimiter("\\A").next().replaceAll("(?m)^\\s*(--.*\\R)?", "");
    }
  }
}
