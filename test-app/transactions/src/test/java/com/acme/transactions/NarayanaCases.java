package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.LockBusyException;
import jakarta.transaction.TransactionManager;
import java.sql.Connection;
import java.sql.Statement;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

/** JTA in its jakarta form. */
class NarayanaCases extends JtaCases {
  private final TransactionManager manager =
      com.arjuna.ats.jta.TransactionManager.transactionManager();
  private final LockedService service = new LockedService();

  NarayanaCases() {
    super(com.arjuna.ats.jta.TransactionManager.transactionManager());
  }

  @Test
  void anXaConnectionKeepsNoLockOnceItsBranchHasEnded() throws Exception {
    JdbcDataSource source = new JdbcDataSource();
    source.setURL("jdbc:h2:mem:");
    XAConnection xa = source.getXAConnection();
    try (Connection connection = xa.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("create table entry (n int)");
      connection.setAutoCommit(false);
      manager.begin();
      manager.getTransaction().enlistResource(xa.getXAResource());
      service.plain(id, () -> statement.execute("insert into entry values (1)"));
      step("written");
      manager.commit();
      service.plain(id, () -> statement.execute("select n from entry"));
      assertSteps("[written] end");
    } finally {
      xa.close();
    }
  }

  @Test
  void theBranchOfASuspendedTransactionKeepsNoLock() throws Exception {
    manager.begin();
    manager.getTransaction().enlistResource(new FailingResource(XAException.XA_RBROLLBACK));
    var suspended = manager.suspend();
    service.plain(id, () -> step("body"));
    step("returned");
    manager.resume(suspended);
    manager.rollback();
    assertSteps("[body] returned end");
  }

  @Test
  void aCommitThatTheResourceDoesNotAnswerKeepsADedupe() throws Exception {
    orderAndFailToCommit(XAException.XAER_RMFAIL);
    assertThatThrownBy(() -> service.order(id, Work.NONE)).isInstanceOf(LockBusyException.class);
  }

  @Test
  void aCommitThatTheResourceRefusesFreesADedupe() throws Exception {
    orderAndFailToCommit(XAException.XA_RBROLLBACK);
    service.order(id, () -> step("again"));
    assertSteps("again end");
  }

  private void orderAndFailToCommit(int errorCode) throws Exception {
    manager.begin();
    manager.getTransaction().enlistResource(new FailingResource(errorCode));
    service.order(id, Work.NONE);
    assertThatThrownBy(manager::commit).isInstanceOf(Exception.class);
  }

  /** A resource whose commit fails with the given code. */
  private record FailingResource(int errorCode) implements XAResource {
    @Override
    public void commit(Xid xid, boolean onePhase) throws XAException {
      throw new XAException(errorCode);
    }

    @Override
    public void start(Xid xid, int flags) {}

    @Override
    public void end(Xid xid, int flags) {}

    @Override
    public int prepare(Xid xid) {
      return XA_OK;
    }

    @Override
    public void rollback(Xid xid) {}

    @Override
    public void forget(Xid xid) {}

    @Override
    public Xid[] recover(int flags) {
      return new Xid[0];
    }

    @Override
    public boolean isSameRM(XAResource other) {
      return false;
    }

    @Override
    public int getTransactionTimeout() {
      return 0;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
      return false;
    }
  }
}
