package com.acme.persistence.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.acme.persistence.AccountCases;
import com.acme.persistence.Database;
import com.acme.persistence.Locked;
import com.acme.persistence.Work;
import dev.lockweave.LockLostException;
import java.sql.Connection;
import java.util.concurrent.FutureTask;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The ways in which an application with no transaction manager drives an {@code XAResource}. */
abstract class XaCases extends AccountCases {
  XaUnit branch;

  XaCases(Database database) {
    super(database);
  }

  @BeforeEach
  void connect() throws Exception {
    branch = new XaUnit(XaUnit.connect(database));
  }

  @AfterEach
  void disconnect() throws Exception {
    branch.close();
  }

  final void startAndDeposit() throws Exception {
    branch.start();
    Locked.run(id, () -> branch.deposit(id));
  }

  /** The thread has ended when this returns. */
  static void onAnotherThread(Work work) throws Exception {
    FutureTask<Void> task =
        new FutureTask<>(
            () -> {
              work.run();
              return null;
            });
    Thread thread = new Thread(task);
    thread.start();
    thread.join();
    task.get();
  }

  @Test
  void theLockLastsUntilAOnePhaseCommit() throws Exception {
    startAndDeposit();
    assertThat(isLocked()).isTrue();
    branch.commitInOnePhase();
    assertThat(isLocked()).isFalse();
    assertThat(balance()).isEqualTo(1);
  }

  @Test
  void theLockOutlastsThePrepareAndAnotherThreadCommits() throws Exception {
    startAndDeposit();
    branch.prepare();
    assertThat(isLocked()).isTrue();
    assertThat(Locked.isFree(id)).as("its thread has left the branch").isFalse();
    onAnotherThread(branch::commitPrepared);
    assertThat(isLocked()).isFalse();
    assertThat(balance()).isEqualTo(1);
  }

  @Test
  void rollingBackAPreparedBranchReleases() throws Exception {
    startAndDeposit();
    branch.prepare();
    assertThat(isLocked()).isTrue();
    branch.xa.getXAResource().rollback(branch.xid());
    assertThat(isLocked()).isFalse();
    assertThat(balance()).isZero();
  }

  @Test
  void aBranchThatTheBodyPreparesKeepsTheLock() throws Exception {
    Locked.run(
        id,
        () -> {
          branch.start().deposit(id);
          branch.prepare();
        });
    assertThat(isLocked()).isTrue();
    branch.commitPrepared();
    assertThat(isLocked()).isFalse();
  }

  @Test
  void aBranchThatAnotherThreadStartedKeepsTheLock() throws Exception {
    onAnotherThread(branch::start);
    Locked.run(id, () -> branch.deposit(id));
    assertThat(isLocked()).isTrue();
    branch.commit();
    assertThat(isLocked()).isFalse();
  }

  @Test
  void aLostLockStopsAOnePhaseCommit() throws Exception {
    startAndDeposit();
    loseTheLock();
    assertThatThrownBy(branch::commitInOnePhase)
        .hasCauseInstanceOf(LockLostException.class)
        .isInstanceOfSatisfying(
            XAException.class,
            refusal -> assertThat(refusal.errorCode).isEqualTo(XAException.XA_RBROLLBACK));
    assertThat(branch.read(id)).as("the connection has rolled back").isZero();
  }

  @Test
  void aPreparedBranchKeepsItsPromiseToCommit() throws Exception {
    startAndDeposit();
    branch.prepare();
    loseTheLock();
    branch.commitPrepared();
    assertThat(balance()).isEqualTo(1);
  }

  @Test
  void aLostLockStopsACommitThatTheBodyLeavesToAnotherThread() throws Exception {
    Work body =
        () -> {
          branch.start().deposit(id);
          loseTheLock();
          onAnotherThread(branch::commit);
        };
    assertThat(causes(catchThrowable(() -> Locked.run(id, body))))
        .hasAtLeastOneElementOfType(LockLostException.class);
    assertThat(balance()).isZero();
  }

  @Test
  void theLockWaitsForEveryBranch() throws Exception {
    try (XaUnit second = new XaUnit(XaUnit.connect(database)).start()) {
      startAndDeposit();
      branch.commit();
      assertThat(isLocked()).isTrue();
      second.commitInOnePhase();
      assertThat(isLocked()).isFalse();
    }
  }

  @Test
  void aPlainConnectionBesideTheBranchKeepsTheLockUntilItsOwnCommit() throws Exception {
    try (JdbcUnit plain = new JdbcUnit(database.begin())) {
      branch.start();
      Locked.run(id, () -> plain.deposit(id));
      branch.commitInOnePhase();
      assertThat(isLocked()).isTrue();
      plain.commit();
      assertThat(isLocked()).isFalse();
    }
  }

  @Test
  void closingTheHandleReleasesNothingAndClosingTheConnectionDoes() throws Exception {
    startAndDeposit();
    branch.end();
    branch.connection.close();
    assertThat(isLocked()).isTrue();
    branch.close();
    awaitRelease();
    assertThat(balance()).isZero();
  }

  @Test
  void aBodyThatClosesItsConnectionAndNothingElseKeepsNoLock() throws Exception {
    Locked.run(
        id,
        () -> {
          branch.start().deposit(id);
          branch.close();
        });
    assertThat(isLocked()).isFalse();
  }

  @Test
  void aConnectionWithAutoCommitOffServesABranchAndThenALocalTransaction() throws Exception {
    Connection connection = branch.connection;
    connection.setAutoCommit(false);
    startAndDeposit();
    branch.commit();
    assertThat(isLocked()).isFalse();

    Locked.run(id, () -> branch.read(id));
    assertThat(isLocked()).isFalse();
    Locked.run(id, () -> branch.deposit(id));
    assertThat(isLocked()).isTrue();
    connection.commit();
    assertThat(isLocked()).isFalse();
  }

  static class OnPostgres extends XaCases {
    OnPostgres() {
      super(Database.POSTGRES);
    }

    @Test
    void aPreparedBranchOutlivesItsThreadAndItsConnection() throws Exception {
      onAnotherThread(
          () -> {
            startAndDeposit();
            branch.prepare();
            branch.close();
          });
      awaitTheReleaseOfADeadThreadsLock();
      assertThat(isLocked()).isTrue();

      XAConnection recovery = XaUnit.connect(database);
      recovery.getXAResource().commit(branch.xid(), false);
      recovery.close();
      assertThat(isLocked()).isFalse();
      assertThat(balance()).isEqualTo(1);
    }

    /** Shows that the agent has had its chance to give up on the branch too. */
    private void awaitTheReleaseOfADeadThreadsLock() throws Exception {
      long other = nextId();
      try (JdbcUnit unit = new JdbcUnit(database.begin())) {
        onAnotherThread(
            () -> Locked.run(other, () -> unit.execute("delete from entry where false")));
        Locked.run(other, () -> {});
      }
    }

    @Test
    void aSecondPhaseThatFailsKeepsTheLockForItsRetry() throws Exception {
      startAndDeposit();
      branch.prepare();
      XAConnection broken = XaUnit.connect(database);
      broken.close();
      assertThatThrownBy(() -> broken.getXAResource().commit(branch.xid(), false))
          .isInstanceOf(XAException.class);
      assertThat(isLocked()).isTrue();
      branch.commitPrepared();
      assertThat(isLocked()).isFalse();
    }
  }

  static class OnMariaDb extends XaCases {
    OnMariaDb() {
      super(Database.MARIADB);
    }

    @Test
    void aStaleSnapshotStopsTheCommit() throws Exception {
      branch.start().read(id);
      anotherNodeDeposits(10);
      assertThatThrownBy(() -> Locked.run(id, () -> branch.deposit(id)))
          .hasMessageContaining("has changed since");
      assertThatThrownBy(branch::commit).isInstanceOf(XAException.class);
      assertThat(balance()).isEqualTo(10);
    }
  }
}
