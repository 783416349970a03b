package com.acme.persistence.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.acme.persistence.AccountCases;
import com.acme.persistence.Database;
import com.acme.persistence.Locked;
import com.acme.persistence.Work;
import dev.lockweave.LockBusyException;
import dev.lockweave.harness.Child;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.TransactionStatus;

/** A driver gives up on a commit, and the database completes it afterwards. */
class UnansweredCommitCases extends AccountCases {
  private Connection connection;
  private Connection blocker;

  UnansweredCommitCases() {
    super(Database.POSTGRES);
  }

  /** A row in the table {@code slow} makes a commit wait for as long as the blocker is open. */
  @BeforeEach
  void prepareASlowCommit() throws SQLException {
    blocker = database.begin();
    Database.update(blocker, "select pg_advisory_xact_lock(" + id + ")");
    connection = database.begin();
    createTheSlowTable();
  }

  private void createTheSlowTable() throws SQLException {
    Database.update(
        connection,
        """
        create temp table slow (n int unique deferrable initially deferred);
        create function pg_temp.wait() returns trigger language plpgsql
          as 'begin perform pg_advisory_xact_lock(%d); return null; end';
        create constraint trigger wait after insert on slow initially deferred
          for each row when (new.n = 0) execute function pg_temp.wait()
        """
            .formatted(id));
    connection.commit();
  }

  @AfterEach
  void closeConnections() throws SQLException {
    blocker.close();
    connection.close();
  }

  @Test
  void theCallersCommitKeepsTheLock() throws Exception {
    Locked.run(id, this::depositSlowly);
    assertLockedUntilCommitted(connection::commit);
  }

  @Test
  void aCommitInSqlKeepsTheLock() throws Exception {
    Locked.run(id, this::depositSlowly);
    assertLockedUntilCommitted(() -> Database.update(connection, "commit"));
  }

  @Test
  void aCommitInsideTheBodyKeepsTheLock() throws Exception {
    Work body =
        () -> {
          depositSlowly();
          connection.commit();
        };
    assertLockedUntilCommitted(() -> Locked.run(id, body));
  }

  @Test
  void springsCommitKeepsTheLock() throws Exception {
    var manager =
        new DataSourceTransactionManager(new SingleConnectionDataSource(connection, true));
    TransactionStatus transaction = manager.getTransaction(null);
    Locked.run(id, this::depositSlowly);
    assertLockedUntilCommitted(() -> manager.commit(transaction));
  }

  @Test
  void anAutoCommitWriteKeepsTheLock() throws Exception {
    connection.setAutoCommit(true);
    Work body =
        () -> {
          connection.setNetworkTimeout(Runnable::run, 200);
          Database.update(connection, slowDeposit());
        };
    assertLockedUntilCommitted(() -> Locked.run(id, body));
  }

  @Test
  void theCommitOfAnXaBranchKeepsTheLock() throws Exception {
    try (XaUnit branch = new XaUnit(XaUnit.connect(database))) {
      connection.close();
      connection = branch.connection;
      connection.setAutoCommit(false);
      createTheSlowTable();
      branch.start();
      Locked.run(id, this::depositSlowly);
      assertLockedUntilCommitted(branch::commitInOnePhase);
    }
  }

  @Test
  void aCommitThatTheDatabaseRefusesReleasesAtOnce() throws Exception {
    Locked.run(id, () -> Database.update(connection, "insert into slow values (1), (1)"));

    assertThatThrownBy(connection::commit).hasMessageContaining("duplicate key");

    assertThat(isLocked()).isFalse();
  }

  @Test
  void theCallersCommitKeepsADedupeKey() throws Exception {
    Locked.dedupe(id, this::depositSlowly);
    assertRetryIsTurnedAway(connection::commit);
  }

  @Test
  void aCommitInsideTheBodyKeepsADedupeKey() throws Exception {
    Work body =
        () -> {
          depositSlowly();
          connection.commit();
        };
    assertRetryIsTurnedAway(() -> Locked.dedupe(id, body));
  }

  @Test
  void springsCommitKeepsADedupeKey() throws Exception {
    var manager =
        new DataSourceTransactionManager(new SingleConnectionDataSource(connection, true));
    TransactionStatus transaction = manager.getTransaction(null);
    Locked.dedupe(id, this::depositSlowly);
    assertRetryIsTurnedAway(() -> manager.commit(transaction));
  }

  @Test
  void aCommitThatTheDatabaseRefusesFreesADedupeKey() throws Exception {
    Locked.dedupe(id, () -> Database.update(connection, "insert into slow values (1), (1)"));
    assertThatThrownBy(connection::commit).hasMessageContaining("duplicate key");
    assertThatCode(() -> Locked.dedupe(id, () -> {})).doesNotThrowAnyException();
  }

  @Test
  void anUpdateThatBreaksOffBeforeAnyCommitFreesADedupeKey() throws Exception {
    String deposit = "update account set balance = balance + 1 where id = " + id;
    Database.update(blocker, deposit);
    connection.setNetworkTimeout(Runnable::run, 200);

    assertThatThrownBy(() -> Locked.dedupe(id, () -> Database.update(connection, deposit)))
        .hasRootCauseInstanceOf(SocketTimeoutException.class);

    assertThatCode(() -> Locked.dedupe(id, () -> {})).doesNotThrowAnyException();
  }

  private void assertRetryIsTurnedAway(Work commit) throws SQLException {
    assertThatThrownBy(commit::run).hasRootCauseInstanceOf(SocketTimeoutException.class);
    connection.close();
    blocker.close();
    await().atMost(Child.PATIENCE).until(() -> balance() == 1);

    assertThatThrownBy(() -> Locked.dedupe(id, () -> {})).isInstanceOf(LockBusyException.class);
  }

  private void depositSlowly() throws SQLException {
    Database.update(connection, slowDeposit());
    connection.setNetworkTimeout(Runnable::run, 200);
  }

  private String slowDeposit() {
    return "update account set balance = balance + 1 where id = %d; insert into slow values (0)"
        .formatted(id);
  }

  private void assertLockedUntilCommitted(Work commit) throws SQLException {
    assertThatThrownBy(commit::run).hasRootCauseInstanceOf(SocketTimeoutException.class);
    connection.close();

    assertThat(isLocked()).isTrue();
    assertThat(balance()).isZero();
    blocker.close();
    await().atMost(Child.PATIENCE).until(() -> balance() == 1);
  }
}
