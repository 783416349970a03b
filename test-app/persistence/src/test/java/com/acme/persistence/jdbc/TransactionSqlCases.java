package com.acme.persistence.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.acme.persistence.AccountCases;
import com.acme.persistence.Database;
import com.acme.persistence.Locked;
import dev.lockweave.LockLostException;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Transactions that are written as SQL, on a connection whose auto-commit is on. */
abstract class TransactionSqlCases extends AccountCases {
  final String deposit = "update account set balance = balance + 1 where id = " + id;
  final String name = " 'deposit-" + id + "'";
  Connection connection;

  TransactionSqlCases(Database database) {
    super(database);
  }

  abstract void begin() throws SQLException;

  abstract void prepare() throws SQLException;

  /** The statement that commits or rolls back the prepared transaction. */
  abstract String secondPhase(String command);

  @BeforeEach
  void connect() throws SQLException {
    connection = database.begin();
    connection.setAutoCommit(true);
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  final void run(String sql) throws SQLException {
    Database.update(connection, sql);
  }

  final void runLocked(String sql) throws Exception {
    Locked.run(id, () -> run(sql));
  }

  final void assertReleasedWithBalance(long expected) throws Exception {
    assertThat(isLocked()).isFalse();
    assertThat(balance()).isEqualTo(expected);
    runLocked(deposit);
    assertThat(isLocked()).as("after a write under auto-commit").isFalse();
    assertThat(balance()).isEqualTo(expected + 1);
  }

  @Test
  void theLockLastsUntilTheSecondPhase() throws Exception {
    begin();
    runLocked(deposit);
    assertThat(isLocked()).isTrue();
    prepare();
    assertThat(isLocked()).isTrue();
    run(secondPhase("commit"));
    assertReleasedWithBalance(1);
  }

  @Test
  void aTransactionThatTheBodyPreparesKeepsTheLockUntilItsRollback() throws Exception {
    Locked.run(
        id,
        () -> {
          begin();
          run(deposit);
          prepare();
        });
    assertThat(isLocked()).isTrue();
    run(secondPhase("rollback"));
    assertReleasedWithBalance(0);
  }

  @Test
  void aLostLockStopsThePrepare() throws Exception {
    begin();
    runLocked(deposit);
    loseTheLock();
    assertThatThrownBy(this::prepare).hasCauseInstanceOf(LockLostException.class);
    assertReleasedWithBalance(0);
  }

  static class OnPostgres extends TransactionSqlCases {
    OnPostgres() {
      super(Database.POSTGRES);
    }

    @Override
    void begin() throws SQLException {
      run("begin");
    }

    @Override
    void prepare() throws SQLException {
      run("prepare transaction" + name);
    }

    @Override
    String secondPhase(String command) {
      return command + " prepared" + name;
    }

    @Test
    void anotherConnectionCommitsAfterTheFirstHasClosed() throws Exception {
      connection.setAutoCommit(false);
      runLocked(deposit);
      prepare();
      connection.close();
      assertThat(isLocked()).isTrue();
      database.update(secondPhase("commit"));
      assertThat(isLocked()).isFalse();
      assertThat(balance()).isEqualTo(1);
    }

    @Test
    void aScriptThatBeginsKeepsTheLock() throws Exception {
      runLocked("BEGIN; " + deposit);
      assertThat(isLocked()).isTrue();
      run("COMMIT");
      assertReleasedWithBalance(1);
    }

    @Test
    void aScriptThatCommitsReleases() throws Exception {
      run("begin; select balance from account where id = 0");
      runLocked(deposit);
      assertThat(isLocked()).isTrue();
      run(deposit + "; commit;");
      assertReleasedWithBalance(2);
    }

    @Test
    void aScriptThatBeginsAndCommitsKeepsNoLock() throws Exception {
      runLocked("begin; " + deposit + "; commit");
      assertReleasedWithBalance(1);
    }

    @Test
    void aLostLockStopsAScriptThatCommits() throws Exception {
      begin();
      runLocked(deposit);
      loseTheLock();
      assertThatThrownBy(() -> run(deposit + "; commit"))
          .hasCauseInstanceOf(LockLostException.class);
      assertReleasedWithBalance(0);
    }

    @Test
    void aChainedCommitBeginsTheNextTransaction() throws Exception {
      begin();
      runLocked(deposit);
      run("commit and chain");
      assertThat(isLocked()).isFalse();
      runLocked(deposit);
      assertThat(isLocked()).isTrue();
      run("rollback");
      assertReleasedWithBalance(1);
    }

    @Test
    void aPolicyThatWritesKeepsTheLock() throws Exception {
      String table = "guarded_" + id;
      run("create table " + table + " as select 1 as n");
      run(
          "create function pay_"
              + id
              + "() returns int language sql as $$"
              + deposit
              + " returning 1 $$");
      run("alter table " + table + " enable row level security, force row level security");
      run("create policy paid on " + table + " using (pay_" + id + "() = 1)");
      run("create role reader_" + id);
      run("grant all on account, " + table + " to reader_" + id);
      run("set role reader_" + id);
      begin();
      runLocked("select n from " + table);
      assertThat(isLocked()).isTrue();
      run("commit");
      assertReleasedWithBalance(1);
    }
  }

  static class OnMariaDb extends TransactionSqlCases {
    OnMariaDb() {
      super(Database.MARIADB);
    }

    @Override
    void begin() throws SQLException {
      run("XA START" + name);
    }

    @Override
    void prepare() throws SQLException {
      run("XA END" + name);
      run("XA PREPARE" + name);
    }

    @Override
    String secondPhase(String command) {
      return "XA " + command + name;
    }

    @Test
    void aBranchEndsInOnePhaseOrWithARollback() throws Exception {
      for (String end : new String[] {"XA COMMIT" + name + " ONE PHASE", "XA ROLLBACK" + name}) {
        begin();
        runLocked(deposit);
        run("XA END" + name);
        assertThat(isLocked()).isTrue();
        run(end);
        assertThat(isLocked()).isFalse();
      }
      assertReleasedWithBalance(1);
    }
  }
}
