package com.acme.oldlibraries;

import com.acme.bank.Teller;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

/**
 * {@code HandWrittenLocks single|cluster URL WATCHDOG_MILLIS}: takes the same keys through its own
 * Redisson and through methods that the agent selects. A command is {@code ACTION TYPE KEY}.
 */
public final class HandWrittenLocks {
  private static final String DONE = "done";

  private final RedissonClient redisson;

  /** A Redisson lock belongs to a thread. */
  private final ExecutorService redissonThread = Executors.newSingleThreadExecutor();

  private CompletableFuture<?> redissonLocked = new CompletableFuture<>();
  private CompletableFuture<?> methodMayEnd = new CompletableFuture<>();

  private HandWrittenLocks(boolean cluster, String url, long watchdogMillis) {
    Config config = new Config().setCodec(StringCodec.INSTANCE).setNettyThreads(2);
    if (cluster) {
      config.useClusterServers().setTimeout(60_000).addNodeAddress(url);
    } else {
      config.useSingleServer().setTimeout(60_000).setAddress(url);
    }
    redisson = Redisson.create(config.setLockWatchdogTimeout(watchdogMillis));
  }

  public static void main(String[] args) {
    Teller.serve(
        new HandWrittenLocks(args[0].equals("cluster"), args[1], Long.parseLong(args[2]))::answer);
    System.exit(0);
  }

  private String answer(String command) {
    String[] words = command.split(" ");
    String type = words[1];
    String key = words[2];
    switch (words[0]) {
      case "call":
        return String.valueOf(call(type, key, () -> {}));
      case "enter-method":
        enterMethod(type, key);
        return DONE;
      case "leave-method":
        methodMayEnd.complete(null);
        return DONE;
      case "try-lock":
        return String.valueOf(lock(type, key).tryLock());
      case "start-locking":
        redissonLocked = CompletableFuture.runAsync(lock(type, key)::lock, redissonThread);
        return DONE;
      case "await-lock":
        redissonLocked.join();
        return DONE;
      case "unlock":
        CompletableFuture.runAsync(lock(type, key)::unlock, redissonThread).join();
        return DONE;
      default:
        throw new IllegalArgumentException(command);
    }
  }

  private void enterMethod(String type, String key) {
    CompletableFuture<?> entered = new CompletableFuture<>();
    CompletableFuture<?> mayEnd = new CompletableFuture<>();
    methodMayEnd = mayEnd;
    Runnable body =
        () -> {
          entered.complete(null);
          mayEnd.join();
        };
    new Thread(() -> call(type, key, body)).start();
    entered.join();
  }

  private Lock lock(String type, String key) {
    switch (type) {
      case "read":
        return redisson.getReadWriteLock("lockweave:doc:" + key).readLock();
      case "write":
        return redisson.getReadWriteLock("lockweave:doc:" + key).writeLock();
      default:
        return redisson.getLock("lockweave:exclusive:" + key);
    }
  }

  private static boolean call(String type, String key, Runnable body) {
    switch (type) {
      case "read":
        return read(key, body);
      case "write":
        return write(key, body);
      default:
        return exclusive(key, body);
    }
  }

  private static boolean exclusive(String key, Runnable body) {
    body.run();
    return true;
  }

  private static boolean read(String key, Runnable body) {
    body.run();
    return true;
  }

  private static boolean write(String key, Runnable body) {
    body.run();
    return true;
  }
}
