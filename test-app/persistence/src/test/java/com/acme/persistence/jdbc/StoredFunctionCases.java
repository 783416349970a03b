package com.acme.persistence.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.acme.persistence.AccountCases;
import com.acme.persistence.Database;
import com.acme.persistence.Locked;
import dev.lockweave.LockLostException;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionStatus;

/** Statements that look like queries, and write through a function or a view that calls one. */
class StoredFunctionCases extends AccountCases {
  private final String ofId = " where id = " + id;
  private final String ofAccount = " from customer" + ofId;

  StoredFunctionCases() {
    super(Database.POSTGRES);
  }

  @BeforeEach
  void createTheFunctions() throws SQLException {
    database.update(
        "create or replace function pay(bigint) returns bigint language sql as"
            + " 'update account set balance = balance + 1 where id = $1 returning balance'");
    database.update(
        "create or replace function twice(bigint) returns bigint language sql as 'select 2 * $1'");
    Database.MARIADB.update(
        "create or replace function pay(who bigint) returns bigint begin"
            + " update account set balance = balance + 1 where id = who; return 1; end");
    Database.MARIADB.update(
        "create or replace function twice(n bigint) returns bigint no sql return 2 * n");
    for (Database server : Database.values()) {
      server.update("create or replace view payment as select id, pay(id) as paid from customer");
      server.update("create or replace view PaymentReport as select id, paid from payment");
      server.update("create or replace view doubled as select id, twice(id) as n from customer");
    }
    Database.MARIADB.update("insert into account (id, balance, daily) values (" + id + ", 0, 0)");
    Database.MARIADB.update("insert into customer (id, points, version) values (" + id + ", 0, 0)");
  }

  private boolean keepsTheLock(Database server, String sql) throws Exception {
    try (Connection connection = server.begin()) {
      Locked.run(id, () -> Database.update(connection, sql));
      boolean kept = isLocked();
      connection.commit();
      assertThat(isLocked()).isFalse();
      return kept;
    }
  }

  @Test
  void aFunctionThatWritesKeepsTheLock() throws Exception {
    for (Database server : Database.values()) {
      assertThat(keepsTheLock(server, "select id, pay(id)" + ofAccount)).isTrue();
      assertThat(keepsTheLock(server, "select now(), pay (" + id + ")")).isTrue();
    }
    assertThat(keepsTheLock(database, "select * from public.\"pay\"(" + id + ")")).isTrue();
    assertThat(keepsTheLock(Database.MARIADB, "set @paid = `pay`(" + id + ")")).isTrue();
  }

  @Test
  void aWriteBehindAQueryKeepsTheLock() throws Exception {
    String update = "update account set balance = 1 where id = " + id;
    assertThat(keepsTheLock(database, "select id" + ofAccount + "; " + update)).isTrue();
    assertThat(keepsTheLock(database, "explain analyze " + update)).isTrue();
  }

  @Test
  void aFunctionThatOnlyReadsKeepsNoLock() throws Exception {
    for (Database server : Database.values()) {
      assertThat(keepsTheLock(server, "select twice(id), sqrt(id)" + ofAccount)).isFalse();
    }
  }

  @Test
  void aViewThatWritesKeepsTheLock() throws Exception {
    for (Database server : Database.values()) {
      assertThat(keepsTheLock(server, "select paid from payment where id = " + id)).isTrue();
      assertThat(
              keepsTheLock(
                  server, "select paid from customer join PaymentReport using (id)" + ofId))
          .isTrue();
      assertThat(server.query("select balance from account" + ofId)).isEqualTo(2);
    }
  }

  @Test
  void aViewThatOnlyReadsKeepsNoLockThoughItsConnectionHasWrittenBefore() throws Exception {
    for (Database server : Database.values()) {
      try (JdbcUnit unit = new JdbcUnit(server.begin())) {
        Locked.run(id, () -> unit.execute("select paid from payment" + ofId));
        unit.deposit(id);
        unit.commit();
        Locked.run(id, () -> unit.execute("select n from doubled" + ofId));
        assertThat(isLocked()).isFalse();
        Locked.run(id, () -> unit.execute("select paid from payment" + ofId));
        assertThat(isLocked()).isTrue();
      }
    }
  }

  @Test
  void aViewThatWritesOnAConnectionBesideSpringsKeepsTheLock() throws Exception {
    var spring = new DataSourceTransactionManager(database.pool());
    TransactionStatus transaction = spring.getTransaction(null);
    try (JdbcUnit unit = new JdbcUnit(database.begin())) {
      try {
        Locked.run(id, () -> unit.execute("select paid from payment" + ofId));
      } finally {
        spring.commit(transaction);
      }
      assertThat(isLocked()).isTrue();
    }
  }

  @Test
  void theCheckOfASnapshotDoesNotWriteThroughAViewAgain() throws Exception {
    try (JdbcUnit unit = new JdbcUnit(Database.MARIADB.begin())) {
      unit.read(id);
      Locked.run(
          id,
          () -> {
            unit.execute("select paid from customer join payment using (id)" + ofId);
            unit.execute("update customer set points = 1" + ofId);
          });
      unit.commit();
    }
    assertThat(Database.MARIADB.query("select balance from account" + ofId)).isEqualTo(1);
  }

  @Test
  void aLostLockStopsACommitInsideTheBody() throws Exception {
    try (Connection connection = database.begin()) {
      assertThatThrownBy(
              () ->
                  Locked.run(
                      id,
                      () -> {
                        Database.update(connection, "select pay(id)" + ofAccount);
                        loseTheLock();
                        connection.commit();
                      }))
          .hasCauseInstanceOf(LockLostException.class);
    }
    assertThat(balance()).isZero();
  }

  @Test
  void theCheckOfASnapshotDoesNotCallTheFunctionAgain() throws Exception {
    try (JdbcUnit unit = new JdbcUnit(Database.MARIADB.begin())) {
      unit.read(id);
      Locked.run(
          id,
          () -> {
            Database.update(unit.connection(), "select pay(id)" + ofAccount);
            Database.update(unit.connection(), "update customer set points = 1 where id = " + id);
          });
      unit.commit();
    }
    assertThat(Database.MARIADB.query("select balance from account where id = " + id)).isEqualTo(1);
  }
}
