package com.acme.persistence.jdbc;

import com.acme.persistence.Locked;
import dev.lockweave.harness.DatabaseServer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.mariadb.jdbc.MariaDbDataSource;
import org.mariadb.jdbc.MariaDbXid;

/** Runs in a class loader of its own, and keeps its connections in static fields. */
public final class UndeployedApplication {
  private static Connection connection;
  private static XAConnection xa;

  private UndeployedApplication() {}

  public static void run(long id) throws Exception {
    new org.mariadb.jdbc.Driver();
    connection =
        DriverManager.getConnection(
            System.getProperty("MARIADB"), DatabaseServer.USER, DatabaseServer.PASSWORD);
    connection.setAutoCommit(false);
    connection
        .createStatement()
        .execute("insert into account (id, balance) values (" + id + ", 0)");
    JdbcUnit unit = new JdbcUnit(connection);
    Locked.run(id, () -> unit.deposit(id));
    unit.commit();
    unit.read(id);
    Locked.run(id, () -> unit.read(id));

    xa =
        new MariaDbDataSource(System.getProperty("MARIADB"))
            .getXAConnection(DatabaseServer.USER, DatabaseServer.PASSWORD);
    Xid xid = new MariaDbXid(1, Long.toString(id).getBytes(StandardCharsets.UTF_8), new byte[1]);
    xa.getXAResource().start(xid, XAResource.TMNOFLAGS);
    Locked.run(id, () -> new JdbcUnit(xa.getConnection()).deposit(id));
    xa.getXAResource().end(xid, XAResource.TMSUCCESS);
    xa.getXAResource().commit(xid, true);
    DriverManager.deregisterDriver(DriverManager.getDriver(System.getProperty("MARIADB")));
  }
}
