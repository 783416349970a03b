package com.acme.persistence.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.acme.persistence.AccountCases;
import com.acme.persistence.Database;
import com.acme.persistence.Locked;
import com.acme.persistence.Work;
import dev.lockweave.LockException;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Transactions whose repeatable-read snapshot is older than the lock. */
class SnapshotCases extends AccountCases {
  SnapshotCases() {
    super(Database.MARIADB);
  }

  private JdbcUnit takeSnapshot() throws SQLException {
    JdbcUnit unit = new JdbcUnit(database.begin());
    unit.read(id);
    return unit;
  }

  private void pay(JdbcUnit unit) throws Exception {
    Locked.run(id, () -> unit.deposit(id));
  }

  @Test
  void aChangedRowStopsTheCommitEvenIfTheErrorIsSwallowed() throws Exception {
    try (JdbcUnit unit = takeSnapshot()) {
      anotherNodeDeposits(10);
      assertNamesTheMethodToLock(catchThrowable(() -> pay(unit)), "pay");
      Database.update(unit.connection(), "update account set balance = 1 where id = " + id);
      assertNamesTheMethodToLock(catchThrowable(unit::commit), "pay");

      pay(unit);
      unit.commit();
    }
    assertThat(balance()).isEqualTo(11);
  }

  @Test
  void aChangedRowIsFoundThroughAView() throws Exception {
    database.update("create or replace view balances as select id, balance from account");
    try (JdbcUnit unit = takeSnapshot()) {
      anotherNodeDeposits(10);
      Work deposit =
          () -> {
            long balance =
                Database.query(unit.connection(), "select balance from balances where id = " + id);
            unit.execute("update balances set balance = " + (balance + 1) + " where id = " + id);
          };
      assertThatThrownBy(() -> Locked.run(id, deposit)).hasCauseInstanceOf(LockException.class);
    }
  }

  @Test
  void changesToOtherRowsDoNoHarm() throws Exception {
    try (JdbcUnit unit = takeSnapshot()) {
      database.update("insert into account (id, balance, daily) values (" + nextId() + ", 5, 0)");
      database.update("update customer set points = 1 where id = " + id);
      pay(unit);
      pay(unit);
      unit.commit();
    }
    assertThat(balance()).isEqualTo(2);
  }

  @Test
  void anUpdateThatRestsOnNoReadGoesThrough() throws Exception {
    try (JdbcUnit unit = takeSnapshot()) {
      anotherNodeDeposits(10);
      String atomic = "update account set balance = balance + 1 where id = " + id;
      Locked.run(id, () -> Database.update(unit.connection(), atomic));
      unit.commit();
    }
    assertThat(balance()).isEqualTo(11);
  }

  @Test
  void aRowThatTheSnapshotHidesStopsAnInsert() throws Exception {
    String count = "select count(*) from entry where account_id = " + id;
    String insert = "insert into entry (id, amount, account_id) values (%d, 1, " + id + ")";
    try (JdbcUnit unit = takeSnapshot()) {
      database.update(insert.formatted(nextId()));
      Work insertUnlessPresent =
          () -> {
            if (Database.query(unit.connection(), count) == 0) {
              Database.update(unit.connection(), insert.formatted(nextId()));
            }
          };
      assertThatThrownBy(() -> Locked.run(id, insertUnlessPresent))
          .hasCauseInstanceOf(LockException.class);
      assertThatThrownBy(unit::commit).hasCauseInstanceOf(LockException.class);
    }
    assertThat(database.query(count)).isEqualTo(1);
  }

  @Test
  void aNumberThatAnotherNodeHasTakenStopsAnInsert() throws Exception {
    String next = "select coalesce(max(amount), 0) + 1 from entry where account_id = " + id;
    String insert = "insert into entry (id, amount, account_id) values (%d, %d, " + id + ")";
    try (JdbcUnit unit = takeSnapshot()) {
      database.update(insert.formatted(nextId(), 1));
      Connection connection = unit.connection();
      Work number =
          () ->
              Database.update(
                  connection, insert.formatted(nextId(), Database.query(connection, next)));
      assertThatThrownBy(() -> Locked.run(id, number)).hasCauseInstanceOf(LockException.class);
    }
  }

  @Test
  void aSnapshotFromUnderTheLockCostsNoQuery() throws Exception {
    String selects =
        "select variable_value from information_schema.session_status"
            + " where variable_name = 'com_select'";
    try (JdbcUnit unit = new JdbcUnit(database.begin())) {
      // A connection asks once whether a name is that of a view.
      pay(unit);
      long before = Database.query(unit.connection(), selects);
      unit.commit();
      Locked.run(id, () -> pay(unit));
      pay(unit);
      unit.commit();
      assertThat(Database.query(unit.connection(), selects) - before).isEqualTo(3);
    }
  }

  @Test
  void postgresRefusesByItselfAndTheErrorNamesTheMethod() throws Exception {
    Database.POSTGRES.update("insert into account (id, balance, daily) values (" + id + ", 0, 0)");
    try (JdbcUnit unit = new JdbcUnit(Database.POSTGRES.begin())) {
      unit.connection().setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      unit.read(id);
      Database.POSTGRES.update("update account set balance = 10 where id = " + id);
      Throwable refusal = catchThrowable(() -> pay(unit));
      assertThat(refusal).isInstanceOf(SQLException.class);
      assertNamesTheMethodToLock(refusal.getSuppressed()[0], "pay");
    }
  }
}
