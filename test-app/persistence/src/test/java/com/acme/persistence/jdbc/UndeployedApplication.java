package com.acme.persistence.jdbc;

import com.acme.persistence.Locked;
import dev.lockweave.harness.DatabaseServer;
import java.sql.Connection;
import java.sql.DriverManager;

/** Runs in a class loader of its own, and keeps its connection in a static field. */
public final class UndeployedApplication {
  private static Connection connection;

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
    DriverManager.deregisterDriver(DriverManager.getDriver(System.getProperty("MARIADB")));
  }
}
