package dev.lockweave.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.redisson.client.RedisConnection;
import org.redisson.client.codec.StringCodec;
import org.redisson.client.protocol.CommandData;
import org.redisson.client.protocol.CommandsData;
import org.redisson.client.protocol.RedisCommand;
import org.redisson.client.protocol.RedisCommands;
import org.redisson.connection.MasterSlaveEntry;

/**
 * Sends many script calls to one master in one write, where each key needs a call of its own. An
 * {@code RScript} call for each key costs more CPU, and an {@code RBatch} keeps the connection to
 * itself until it is answered.
 */
final class ScriptPipeline {
  private static final RedisCommand<List<Object>> EVALSHA =
      new RedisCommand<>(RedisCommands.EVAL_LIST, "EVALSHA");

  private final List<CommandData<?, ?>> commands = new ArrayList<>();

  /** Lets the next call use a slot that the master is still importing. */
  void addAsking() {
    commands.add(
        new CommandData<>(
            new CompletableFuture<>(), StringCodec.INSTANCE, RedisCommands.ASKING, new Object[0]));
  }

  CompletableFuture<List<Object>> add(
      LuaScript script, boolean byDigest, List<String> keys, List<String> arguments) {
    Object[] parameters = new Object[2 + keys.size() + arguments.size()];
    int next = 0;
    for (List<String> texts :
        Arrays.asList(
            Arrays.asList(byDigest ? script.digest : script.text, Integer.toString(keys.size())),
            keys,
            arguments)) {
      for (String text : texts) {
        parameters[next++] = text.getBytes(UTF_8);
      }
    }
    CompletableFuture<List<Object>> reply = new CompletableFuture<>();
    commands.add(
        new CommandData<>(
            reply, StringCodec.INSTANCE, byDigest ? EVALSHA : RedisCommands.EVAL_LIST, parameters));
    return reply;
  }

  void send(MasterSlaveEntry master) {
    if (commands.isEmpty()) {
      return;
    }
    CompletableFuture<Void> all = new CompletableFuture<>();
    all.whenComplete(
        (done, failure) -> {
          if (failure != null) {
            commands.forEach(command -> command.tryFailure(failure));
          }
        });
    master
        .connectionWriteOp(EVALSHA)
        .whenComplete(
            (connection, failure) -> {
              if (failure == null) {
                write(connection, all);
                master.releaseWrite(connection);
              } else {
                all.completeExceptionally(failure);
              }
            });
  }

  private void write(RedisConnection connection, CompletableFuture<Void> all) {
    connection
        .send(new CommandsData(all, commands, false, false))
        .addListener(
            written -> {
              if (!written.isSuccess()) {
                all.completeExceptionally(written.cause());
              }
            });
  }
}
