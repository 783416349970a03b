package dev.lockweave.store.jdbc;

import static dev.lockweave.harness.DatabaseServer.PASSWORD;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.renew;
import static dev.lockweave.store.Claims.status;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Claims.takeWhenFree;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.Outages.takeWhenBack;
import static dev.lockweave.store.Outages.whenBack;
import static dev.lockweave.store.StoreReply.Status.BUSY;
import static dev.lockweave.store.StoreReply.Status.DONE;
import static dev.lockweave.store.StoreReply.Status.LOST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.Project;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.Threads;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Adds what the JDBC store does when it starts, and when the database or the network fails. */
abstract class JdbcFaultsContract extends JdbcContract {
  JdbcFaultsContract(DatabaseServer database) {
    super(database);
  }

  /** Makes a user who may log in and nothing more. */
  abstract String createUser(String name, String password);

  @Test
  void nodesThatStartTogetherAllFindTheTable() {
    database.sql("CREATE DATABASE fresh");
    String rules = store(database.url().replace("/tester", "/fresh"), "30s");

    var starting =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> another(rules), task -> new Thread(task).start()))
            .limit(5)
            .toList();

    starting.forEach(store -> take(store.join(), exclusive(key())));
    assertThat(log.all()).isEmpty();
  }

  @Test
  void aUserWhoMayNotCreateTheTableIsGivenItsDdlAndGoesOnOnceItExists() throws SQLException {
    database.sql("CREATE DATABASE closed");
    String url = database.url().replace("/tester", "/closed");
    try (var owner = DriverManager.getConnection(url, DatabaseServer.USER, PASSWORD);
        var statement = owner.createStatement()) {
      for (String sql : createUser("guest", PASSWORD).split(";")) {
        statement.execute(sql);
      }
      LockStore store = another(store(url, "30s").replace("username: tester", "username: guest"));

      String message = failure(store.acquire(exclusive(key())));
      String ddl = message.substring(message.lastIndexOf("CREATE TABLE"));
      statement.execute(ddl);
      statement.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON lockweave_locks TO guest");

      assertThat(ddl).isEqualTo(SqlDialect.of(url).createTable());
      free(store, takeWhenBack(store));
    }
  }

  @Test
  void aWrongPasswordIsAnOutageThatDoesNotShowIt() {
    LockStore store = another("store: " + database.url() + "?user=tester&password=not-the-one");

    assertThat(failure(store.acquire(exclusive(key())))).contains("tester", "password");
    assertThat(log.all()).isNotEmpty().noneMatch(line -> line.contains("not-the-one"));
    assertThat(store.health().isUp()).isFalse();
  }

  @Test
  void theClassPathsDriverServesIfNoneIsNamedAndNoCopyRegistersItself() {
    long before = DriverManager.drivers().count();

    LockStore store = another("store: " + database.url() + "?user=tester&password=" + PASSWORD);

    take(store, exclusive(key()));
    assertThat(DriverManager.drivers().count()).isEqualTo(before);
  }

  @Test
  void itsThreadsEndWithIt() {
    assertThat(Threads.of(this::open))
        .containsExactlyInAnyOrder(
            "lockweave-jdbc", "lockweave-jdbc-locks", "lockweave-jdbc-admin");
  }

  @Test
  void aJarWithoutTheDriverIsNamed() {
    Path jar = Project.locationOf(Test.class);
    LockStore store = another("store: {url: '%s', driver: '%s'}".formatted(database.url(), jar));

    assertThat(failure(store.acquire(exclusive(key())))).contains(jar + " has no driver");
  }

  @Test
  void aDroppedConnectionIsReplacedWithoutAnOutage() {
    try (var proxy = FaultProxy.to(database.port())) {
      LockStore store = another(store(database.url(proxy.port()), "30s"));
      Claim held = take(store, exclusive(key()));
      var doubts = new AtomicInteger();
      store.onPossibleLoss(doubts::incrementAndGet);

      proxy.cut();

      assertThat(renew(store, held)).isEqualTo(DONE);
      eventually().until(() -> doubts.get() > 0);
      assertThat(store.health().outages()).isZero();
    }
  }

  @Test
  void aLockWhoseRowWasDeletedIsLostAtItsRelease() {
    LockStore store = another();
    Claim held = take(store, exclusive(key()));
    database.sql("DELETE FROM lockweave_locks WHERE lock_key = '" + held.key + "'");

    assertThat(status(store.release(held, false))).isEqualTo(LOST);
  }

  @Test
  void anAcquireWhoseWriteWasHeldUpLeavesNothingBehind() throws SQLException {
    LockStore store = another(store(database.url(), "1s"));
    Claim before = takeWhenBack(store);
    whenBack(() -> store.release(before, false));
    Claim late = exclusive(before.key);

    try (var blocker = database.connect();
        var statement = blocker.createStatement()) {
      blocker.setAutoCommit(false);
      String id = new RowId(RowId.LOCK, late.key).id;
      statement.execute("SELECT id FROM lockweave_locks WHERE id = '" + id + "' FOR UPDATE");
      failure(store.acquire(late));
    }

    takeWhenFree(there, exclusive(late.key));
  }

  @Test
  void anAcquireWhoseReplyWasLostLeavesNothingBehind() {
    try (var proxy = FaultProxy.to(database.port())) {
      LockStore store = another(store(database.url(proxy.port()), "3s"));
      takeWhenBack(store);
      Claim unheard = exclusive(key());
      // The read passes, and the delay leaves time to hold back the reply to the write.
      proxy.delay(Duration.ofMillis(600));
      var reply = store.acquire(unheard);
      eventually().until(() -> reply.isDone() || !locks(unheard.key).isEmpty());
      proxy.holdReplies();

      boolean granted = reply.handle((answer, outage) -> outage == null).join();
      proxy.heal();
      if (granted) {
        store.release(unheard, false);
      }

      takeWhenFree(there, exclusive(unheard.key));
    }
  }

  @Test
  void aFrozenDatabaseIsAnOutageWithinTheTimeOutAndItsLocksStand() {
    LockStore store = another(store(database.url(), "1s"));
    Claim held = takeWhenBack(store);

    database.freeze();
    try {
      assertThat(failure(store.acquire(exclusive(key())))).contains("The database jdbc:");
      eventually().until(() -> !store.health().isUp());
      assertThat(failure(store.acquire(exclusive(key())))).contains("is unavailable");
      assertThatThrownBy(() -> store.admin().locks(List.of(""))).isInstanceOf(StoreException.class);
    } finally {
      database.thaw();
    }

    assertThat(whenBack(() -> store.renew(held, held.holderText)).status).isEqualTo(DONE);
    assertThat(store.health().isUp()).isTrue();
  }

  @Test
  void locksOutliveACrashOfTheDatabase() {
    Claim held = take(here, exclusive(key()));

    database.kill();
    failure(here.acquire(exclusive(key())));
    database.restart();

    takeWhenBack(there);
    assertThat(status(there.acquire(exclusive(held.key)))).isEqualTo(BUSY);
    assertThat(whenBack(() -> here.renew(held, held.holderText)).status).isEqualTo(DONE);
  }
}
