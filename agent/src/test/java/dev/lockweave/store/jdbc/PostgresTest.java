package dev.lockweave.store.jdbc;

import dev.lockweave.harness.PostgresServer;

class PostgresTest extends JdbcFaultsContract {
  PostgresTest() {
    super(PostgresServer.start());
  }

  @Override
  String createUser(String name, String password) {
    return "CREATE USER %s PASSWORD '%s';REVOKE CREATE ON SCHEMA public FROM PUBLIC"
        .formatted(name, password);
  }

  @Override
  SqlDialect dialect() {
    return SqlDialect.POSTGRESQL;
  }
}
