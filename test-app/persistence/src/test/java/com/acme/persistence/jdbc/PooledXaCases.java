package com.acme.persistence.jdbc;

import com.acme.persistence.CallersTransactionCases;
import com.acme.persistence.UnitOfWork;
import java.sql.SQLException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.sql.XAConnection;
import javax.transaction.xa.XAException;

/** Two-phase commits with no transaction manager, on connections that are used again. */
class PooledXaCases extends CallersTransactionCases {
  private static final Queue<XAConnection> IDLE = new ConcurrentLinkedQueue<>();

  @Override
  protected UnitOfWork begin() throws SQLException, XAException {
    XAConnection idle = IDLE.poll();
    return new XaUnit(idle != null ? idle : XaUnit.connect(database)) {
      @Override
      public void close() throws SQLException, XAException {
        if (isActive()) {
          rollback();
        }
        IDLE.add(xa);
      }
    }.start();
  }
}
