package dev.lockweave.store.jdbc;

import dev.lockweave.harness.MariaDbServer;

class MariaDbTest extends JdbcFaultsContract {
  MariaDbTest() {
    super(MariaDbServer.start());
  }

  @Override
  String createUser(String name, String password) {
    return "CREATE USER %1$s IDENTIFIED BY '%2$s';GRANT SELECT ON closed.* TO %1$s"
        .formatted(name, password);
  }

  @Override
  Dialect dialect() {
    return Dialect.MYSQL;
  }
}
