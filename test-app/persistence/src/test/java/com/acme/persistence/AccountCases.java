package com.acme.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.LockException;
import dev.lockweave.harness.Child;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import redis.clients.jedis.Jedis;

/** Tests that each have an account of their own, with a balance of 0 and its owner. */
public abstract class AccountCases {
  private static final AtomicLong IDS = new AtomicLong(ProcessHandle.current().pid() * 1_000_000);

  protected final Database database;
  protected final long id = nextId();

  protected AccountCases(Database database) {
    this.database = database;
  }

  protected static long nextId() {
    return IDS.incrementAndGet();
  }

  @BeforeEach
  void openAnAccount() throws SQLException {
    database.update("insert into customer (id, points, version) values (" + id + ", 0, 0)");
    database.update(
        "insert into account (id, balance, daily, owner_id) values (" + id + ", 0, 0, " + id + ")");
  }

  protected final long balance() throws SQLException {
    return database.query("select balance from account where id = " + id);
  }

  protected final void anotherNodeDeposits(int amount) throws SQLException {
    database.update("update account set balance = balance + " + amount + " where id = " + id);
  }

  protected final boolean isLocked() {
    return !CompletableFuture.supplyAsync(() -> Locked.isFree(id), task -> new Thread(task).start())
        .join();
  }

  protected final void awaitRelease() {
    await().atMost(Child.PATIENCE).until(() -> !isLocked());
  }

  protected final void loseTheLock() {
    try (Jedis redis = redis()) {
      Set<String> keys = redis.keys("*:account:" + id);
      assertThat(keys).hasSize(1);
      keys.forEach(redis::del);
    }
  }

  protected static Jedis redis() {
    return new Jedis("127.0.0.1", Integer.getInteger("redis"));
  }

  /** Libraries wrap an error in exceptions of their own. */
  protected static List<Throwable> causes(Throwable thrown) {
    assertThat(thrown).as("the failure").isNotNull();
    return Stream.iterate(thrown, cause -> cause != null, Throwable::getCause).toList();
  }

  protected static void assertNamesTheMethodToLock(Throwable thrown, String method) {
    assertThat(causes(thrown))
        .filteredOn(LockException.class::isInstance)
        .singleElement()
        .satisfies(error -> assertThat(error).hasMessageContaining("#" + method + " instead"));
  }
}
