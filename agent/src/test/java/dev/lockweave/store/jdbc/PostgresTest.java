package dev.lockweave.store.jdbc;

import static dev.lockweave.harness.DatabaseServer.PASSWORD;
import static dev.lockweave.harness.DatabaseServer.USER;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.free;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.take;
import static dev.lockweave.store.Outages.failure;
import static dev.lockweave.store.Outages.takeWhenBack;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.PgBouncer;
import dev.lockweave.harness.PostgresServer;
import dev.lockweave.host.Log;
import dev.lockweave.rules.RulesFile;
import dev.lockweave.store.Claim;
import dev.lockweave.store.Claims;
import dev.lockweave.store.LockStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresTest extends JdbcFaultsContract {
  PostgresTest() {
    super(PostgresServer.start());
  }

  @Test
  void behindPgBouncerNothingIsLeftInTheApplicationsSession() throws SQLException {
    try (var pooler = PgBouncer.before((PostgresServer) database);
        var application =
            DriverManager.getConnection(database.url(pooler.port()), USER, PASSWORD)) {
      List<String> before = sessionState(application);

      assertWorks(store(database.url(pooler.port()), "30s"));

      assertThat(sessionState(application)).isEqualTo(before).contains("statement_timeout=0");
      closeTheOthers();
    }
  }

  @ParameterizedTest
  @CsvSource({"'', true", "?prepareThreshold=0, false"})
  void withoutAPoolerStatementsArePreparedUnlessTheUrlSaysNo(String options, boolean prepared)
      throws SQLException {
    var connector =
        new DatabaseConnector(RulesFile.parse(store(database.url() + options, "30s")).store);
    try (Connection connection = connector.connect()) {
      LockTable table = connector.prepare(connection);
      for (int i = 0; i < 10; i++) {
        table.edit(List.of(new RowEdit(new RowId(RowId.LOCK, key()), row -> {})));
      }

      assertThat(
              sessionState(connection).stream().anyMatch(line -> line.contains("lockweave_locks")))
          .isEqualTo(prepared);
    } finally {
      connector.close();
    }
  }

  @Test
  void aWriteWithoutAReadTakesOnlyRowsThatWereFreeAtTheLastAnswer() throws SQLException {
    var connector = new DatabaseConnector(RulesFile.parse(store(database.url(), "30s")).store);
    try (Connection connection = connector.connect()) {
      LockTable table = connector.prepare(connection);
      Claim unused = exclusive(key());
      Claim freedEarlier = exclusive(key());
      Claim freedSince = exclusive(key());
      Claim held = exclusive(take(here, exclusive(key())).key);
      free(here, take(here, exclusive(freedEarlier.key)));
      database.sql("SELECT pg_sleep(0.01)");
      table.edit(List.of(new RowEdit(RowId.EVICTIONS, row -> {})));
      // This is how the store undoes an acquire that is delayed.
      here.release(freedSince, false).join();

      assertThat(table.grantOrFree(List.of(acquire(freedSince)))).isEmpty();
      assertThat(table.grantOrFree(List.of(acquire(held)))).isEmpty();
      for (Claim claim : List.of(unused, freedEarlier)) {
        assertThat(table.grantOrFree(List.of(acquire(claim)))).hasSize(1);
        assertThat(there.acquire(exclusive(claim.key)).join().holder).isEqualTo(claim.holderText);
      }
    } finally {
      connector.close();
    }
  }

  @Test
  void aDatabaseWhoseDefaultsAreSerializableAndAsynchronousWorks() {
    String options =
        "-c%20default_transaction_isolation=serializable%20-c%20synchronous_commit=off";
    Log.level(Log.Level.DEBUG);

    assertWorks(store(database.url() + "?options=" + options, "30s"));

    assertThat(log.with("could not serialize")).isEmpty();
  }

  @Test
  void aWriteThatIsBlockedIsCancelledByTheServer() throws SQLException {
    LockStore store = another(store(database.url(), "1s"));
    takeWhenBack(store);
    try (var blocker = database.connect();
        var statement = blocker.createStatement()) {
      blocker.setAutoCommit(false);
      Claim held = take(here, exclusive(key()));
      String id = new RowId(RowId.LOCK, held.key).id;
      statement.execute("SELECT id FROM lockweave_locks WHERE id = '" + id + "' FOR UPDATE");

      failure(store.renew(held, held.holderText));

      String blocked = "SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock'";
      eventually().until(() -> database.sql(blocked).isEmpty());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql-9.4.1212", "postgresql-42.1.4"})
  void anOldDriverWorksWithMd5AndIsNamedAsTheCauseWithScram(String jar) {
    String settings = storeWithDriver(database.url(), jar);
    String user = jar.replaceAll("\\W", "_");
    ((PostgresServer) database).addMd5User(user);

    assertWorks(settings.replace("username: " + USER, "username: " + user));
    assertThat(failure(another(settings).acquire(exclusive(key()))))
        .contains("too old for SCRAM", "42.2");
  }

  @Test
  void theDescriptionSaysWhatACrashOrAFailoverCanLose() {
    database.sql("ALTER TABLE lockweave_locks SET UNLOGGED");
    try {
      assertThat(String.join("\n", here.admin().describe()))
          .contains("Server: PostgreSQL", "Driver: PostgreSQL", "unlogged", "a failover can lose");
    } finally {
      database.sql("ALTER TABLE lockweave_locks SET LOGGED");
    }
  }

  private static RowRequest acquire(Claim claim) {
    return new RowRequest(
        new RowId(RowId.LOCK, claim.key), Claims.acquireRequest(claim), new NodeWaitQueue());
  }

  private static List<String> sessionState(Connection connection) throws SQLException {
    String query =
        "SELECT name || '=' || setting FROM pg_settings"
            + " UNION ALL SELECT statement FROM pg_prepared_statements";
    var state = new ArrayList<String>();
    try (var statement = connection.createStatement();
        var rows = statement.executeQuery(query)) {
      while (rows.next()) {
        state.add(rows.getString(1));
      }
    }
    return state;
  }

  @Override
  String createUser(String name, String password) {
    return "CREATE USER %s PASSWORD '%s';REVOKE CREATE ON SCHEMA public FROM PUBLIC"
        .formatted(name, password);
  }
}
