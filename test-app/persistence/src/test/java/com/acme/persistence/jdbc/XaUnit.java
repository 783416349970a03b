package com.acme.persistence.jdbc;

import com.acme.persistence.Database;
import com.acme.persistence.UnitOfWork;
import dev.lockweave.harness.DatabaseServer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import javax.sql.XAConnection;
import javax.sql.XADataSource;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.mariadb.jdbc.MariaDbDataSource;
import org.mariadb.jdbc.MariaDbXid;
import org.postgresql.xa.PGXADataSource;

/** An XA branch that the application drives by hand. */
class XaUnit implements UnitOfWork {
  final XAConnection xa;
  final Connection connection;
  private final byte[] globalId = UUID.randomUUID().toString().getBytes(StandardCharsets.UTF_8);
  private boolean active;

  XaUnit(XAConnection xa) throws SQLException {
    this.xa = xa;
    this.connection = xa.getConnection();
  }

  static XAConnection connect(Database database) throws SQLException {
    XADataSource source;
    if (database == Database.MARIADB) {
      source = new MariaDbDataSource(database.url());
    } else {
      PGXADataSource postgres = new PGXADataSource();
      postgres.setUrl(database.url());
      source = postgres;
    }
    return source.getXAConnection(DatabaseServer.USER, DatabaseServer.PASSWORD);
  }

  /** Each call makes a new object, as a coordinator that reads its log would. */
  Xid xid() {
    return new MariaDbXid(1, globalId.clone(), new byte[] {1});
  }

  XaUnit start() throws SQLException, XAException {
    xa.getXAResource().start(xid(), XAResource.TMNOFLAGS);
    active = true;
    return this;
  }

  void end() throws SQLException, XAException {
    active = false;
    xa.getXAResource().end(xid(), XAResource.TMSUCCESS);
  }

  void prepare() throws SQLException, XAException {
    end();
    xa.getXAResource().prepare(xid());
  }

  void commitPrepared() throws SQLException, XAException {
    xa.getXAResource().commit(xid(), false);
  }

  void commitInOnePhase() throws SQLException, XAException {
    end();
    xa.getXAResource().commit(xid(), true);
  }

  @Override
  public long read(long id) throws SQLException {
    return new JdbcUnit(connection).read(id);
  }

  @Override
  public void deposit(long id) throws SQLException {
    new JdbcUnit(connection).deposit(id);
  }

  @Override
  public void execute(String sql) throws SQLException {
    Database.update(connection, sql);
  }

  @Override
  public void commit() throws SQLException, XAException {
    prepare();
    commitPrepared();
  }

  @Override
  public void rollback() throws SQLException, XAException {
    end();
    xa.getXAResource().rollback(xid());
  }

  boolean isActive() {
    return active;
  }

  @Override
  public void close() throws SQLException, XAException {
    xa.close();
  }
}
