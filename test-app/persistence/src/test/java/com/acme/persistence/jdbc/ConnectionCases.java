package com.acme.persistence.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.acme.persistence.AccountCases;
import com.acme.persistence.Database;
import com.acme.persistence.Locked;
import dev.lockweave.LockLostException;
import dev.lockweave.harness.DatabaseServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLTransactionRollbackException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The many ways in which a plain connection begins and ends its work. */
class ConnectionCases extends AccountCases {
  private final String deposit = "update account set balance = balance + 1 where id = " + id;

  ConnectionCases() {
    super(Database.POSTGRES);
  }

  private void lockedUpdate(Connection connection, String sql) throws Exception {
    Locked.run(id, () -> Database.update(connection, sql));
  }

  @Test
  void anAutoCommitWriteKeepsNoLock() throws Exception {
    try (Connection connection = database.pool().getConnection()) {
      lockedUpdate(connection, deposit);
      assertThat(isLocked()).isFalse();
    }
  }

  @Test
  void aConnectionThatOnlyReadKeepsNoLock() throws Exception {
    try (JdbcUnit unit = new JdbcUnit(database.begin())) {
      unit.read(id);
      Locked.run(id, () -> unit.read(id));
      assertThat(isLocked()).isFalse();
    }
  }

  @Test
  void aBodyThatReadsAfterItsCallerWroteKeepsItsLock() throws Exception {
    try (JdbcUnit unit = new JdbcUnit(database.begin())) {
      unit.deposit(id);
      Locked.run(id, () -> unit.read(id));
      assertThat(isLocked()).isTrue();
    }
    assertThat(isLocked()).isFalse();
  }

  @Test
  void aConnectionThatTheBodyDidNotUseKeepsNoLock() throws Exception {
    try (Connection connection = database.begin()) {
      Locked.run(nextId(), () -> Database.update(connection, deposit));
      Locked.run(id, () -> {});
      assertThat(isLocked()).isFalse();
    }
  }

  @Test
  void aWriteThatReturnsRowsCountsHoweverLongAgoItWasPrepared() throws Exception {
    try (Connection connection = database.begin();
        PreparedStatement update = connection.prepareStatement(deposit + " returning balance")) {
      new JdbcUnit(connection).read(id);
      Locked.run(id, update::executeQuery);
      assertThat(isLocked()).isTrue();
    }
  }

  @Test
  void aChangeThroughAResultSetKeepsTheLock() throws Exception {
    try (Connection connection = database.begin();
        Statement statement =
            connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE)) {
      Locked.run(
          id,
          () -> {
            ResultSet row = statement.executeQuery("select * from account where id = " + id);
            row.next();
            row.updateLong("balance", 1);
            row.updateRow();
          });
      assertThat(isLocked()).isTrue();
    }
  }

  @Test
  void turningAutoCommitOnIsTheCommit() throws Exception {
    try (Connection connection = database.begin()) {
      lockedUpdate(connection, deposit);
      connection.setAutoCommit(false);
      assertThat(isLocked()).isTrue();
      connection.setAutoCommit(true);
      assertThat(isLocked()).isFalse();

      connection.setAutoCommit(false);
      lockedUpdate(connection, deposit);
      loseTheLock();
      assertThatThrownBy(() -> connection.setAutoCommit(true))
          .isInstanceOf(SQLTransactionRollbackException.class)
          .hasCauseInstanceOf(LockLostException.class);
      connection.commit();
    }
    assertThat(balance()).isEqualTo(1);
  }

  @Test
  void aTransactionCanBeginAndEndInSql() throws Exception {
    try (Connection connection = database.pool().getConnection()) {
      Database.update(connection, "begin");
      lockedUpdate(connection, deposit);
      assertThat(isLocked()).isTrue();
      Database.update(connection, "commit");
      assertThat(isLocked()).isFalse();

      Database.update(connection, "start transaction");
      lockedUpdate(connection, deposit);
      loseTheLock();
      assertThatThrownBy(() -> Database.update(connection, "COMMIT"))
          .hasCauseInstanceOf(LockLostException.class);
      assertThat(new JdbcUnit(connection).read(id)).isEqualTo(1);
    }
  }

  @Test
  void aRollbackToASavepointFreesNothing() throws Exception {
    try (Connection connection = database.begin()) {
      Savepoint savepoint = connection.setSavepoint("before");
      lockedUpdate(connection, deposit);
      connection.rollback(savepoint);
      Database.update(connection, "rollback to savepoint before");
      assertThat(isLocked()).isTrue();
      connection.commit();
      assertThat(isLocked()).isFalse();
    }
  }

  @Test
  void theLockWaitsForEveryConnectionThatTheBodyWroteTo() throws Exception {
    try (Connection first = database.begin();
        Connection second = database.begin()) {
      Locked.run(
          id,
          () -> {
            Database.update(first, deposit);
            Database.update(second, "update customer set points = 1 where id = " + id);
          });
      first.commit();
      assertThat(isLocked()).isTrue();
      Locked.run(id, () -> {});
      second.commit();
      assertThat(isLocked()).isFalse();
    }
  }

  @Test
  void anOuterLockWaitsForWhatANestedCallWrote() throws Exception {
    try (Connection connection = database.begin()) {
      Locked.run(id, () -> Locked.run(nextId(), () -> Database.update(connection, deposit)));
      assertThat(isLocked()).isTrue();
    }
  }

  @Test
  void anotherThreadCanCommit() throws Exception {
    try (Connection connection = database.begin()) {
      lockedUpdate(connection, deposit);
      FutureTask<Void> commit =
          new FutureTask<>(
              () -> {
                connection.commit();
                return null;
              });
      new Thread(commit).start();
      commit.get();
      assertThat(isLocked()).isFalse();
    }
  }

  @Test
  void aBatchKeepsTheLockUntilItIsCommitted() throws Exception {
    try (Connection connection = database.begin();
        PreparedStatement batch = connection.prepareStatement(deposit)) {
      Locked.run(id, batch::addBatch);
      batch.executeBatch();
      assertThat(isLocked()).isTrue();
      connection.commit();
      assertThat(isLocked()).isFalse();
    }
  }

  @Test
  void anAutoCommitBatchKeepsTheLockUntilItRunsOrIsDropped() throws Exception {
    try (Connection connection = database.pool().getConnection()) {
      PreparedStatement batch = connection.prepareStatement(deposit);
      Locked.run(id, batch::addBatch);
      assertThat(isLocked()).isTrue();
      batch.executeBatch();
      assertThat(isLocked()).isFalse();

      Locked.run(id, batch::addBatch);
      loseTheLock();
      assertThatThrownBy(batch::executeBatch).hasCauseInstanceOf(LockLostException.class);

      Locked.run(id, batch::addBatch);
      batch.clearBatch();
      assertThat(isLocked()).isFalse();

      Locked.run(id, batch::addBatch);
      batch.close();
      awaitRelease();
    }
    assertThat(balance()).isEqualTo(1);
  }

  @Test
  void closingAWrapperThatLeavesTheConnectionOpenFreesNothing() throws Exception {
    try (Connection connection = database.begin()) {
      Connection handle = new SingleConnectionDataSource(connection, true).getConnection();
      lockedUpdate(handle, deposit);
      handle.close();
      assertThat(isLocked()).isTrue();
    }
  }

  @Test
  void aWrapperOfAnUnknownPoolIsNotTakenForTheDriver() throws Exception {
    try (Connection connection = database.begin()) {
      Connection handle = UnknownPool.wrap(connection);
      Locked.run(id, () -> new JdbcUnit(handle).deposit(id));
      handle.close();
      assertThat(isLocked()).isTrue();
      connection.commit();
      assertThat(isLocked()).isFalse();
    }
  }

  @Test
  void aReturnToTomcatsPoolReleases() throws Exception {
    var pool = new org.apache.tomcat.jdbc.pool.DataSource();
    pool.setDriverClassName("org.postgresql.Driver");
    pool.setUrl(database.url());
    pool.setUsername(DatabaseServer.USER);
    pool.setPassword(DatabaseServer.PASSWORD);
    pool.setInitialSize(1);
    pool.setDefaultAutoCommit(false);
    try {
      try (Connection connection = pool.getConnection()) {
        lockedUpdate(connection, deposit);
        assertThat(isLocked()).isTrue();
      }
      assertThat(isLocked()).isFalse();
    } finally {
      pool.close();
    }
  }
}
