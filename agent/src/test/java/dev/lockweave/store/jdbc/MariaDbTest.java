package dev.lockweave.store.jdbc;

import static dev.lockweave.store.Claims.LONG;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.take;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.MariaDbServer;
import dev.lockweave.store.Claim;
import org.junit.jupiter.api.Test;

class MariaDbTest extends JdbcFaultsContract {
  MariaDbTest() {
    super(MariaDbServer.start());
  }

  @Test
  void leasesRunOnTheDatabasesClockWhateverItsTimeZone() {
    String in2001 = "?sessionVariables=timestamp=1000000000,time_zone='+05:00'".replace("'", "''");
    Claim claim = take(another(store(database.url() + in2001, "30s")), exclusive(key()));

    assertThat(
            database.sql(
                "SELECT expires_at FROM lockweave_locks WHERE lock_key = '" + claim.key + "'"))
        .containsExactly(Long.toString(1_000_000_000_000L + LONG));
  }

  @Override
  String createUser(String name, String password) {
    return "CREATE USER %1$s IDENTIFIED BY '%2$s';GRANT SELECT ON closed.* TO %1$s"
        .formatted(name, password);
  }

  @Override
  SqlDialect dialect() {
    return SqlDialect.MYSQL;
  }
}
