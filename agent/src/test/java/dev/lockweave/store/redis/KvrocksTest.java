package dev.lockweave.store.redis;

import static dev.lockweave.store.redis.RedisStores.patient;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Ports;
import dev.lockweave.harness.Tools;
import dev.lockweave.store.AllTypesContract;
import dev.lockweave.store.LockStore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

/** A server that speaks Redis's protocol, and shares none of its code. */
@Tag("all")
class KvrocksTest extends AllTypesContract {
  private final int port = Ports.free();
  @AutoClose private final Child kvrocks = start();

  @Override
  protected LockStore open() {
    return patient("redis://127.0.0.1:" + port);
  }

  private Child start() {
    Child server =
        Child.start(
            Tools.program("kvrocks", "kvrocks").toString(),
            "--bind",
            "127.0.0.1",
            "--port",
            Integer.toString(port),
            "--dir",
            Leftovers.folder().toString(),
            "--log-dir",
            "stdout");
    server.awaitLine("Ready to accept connections");
    return server;
  }
}
