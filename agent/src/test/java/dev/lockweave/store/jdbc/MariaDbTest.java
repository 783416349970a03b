package dev.lockweave.store.jdbc;

import static dev.lockweave.store.Claims.LONG;
import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.key;
import static dev.lockweave.store.Claims.take;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.MariaDbServer;
import dev.lockweave.store.Claim;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MariaDbTest extends JdbcFaultsContract {
  MariaDbTest() {
    super(MariaDbServer.start("--log-bin=binlog", "--server-id=1"));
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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mysql-connector-java-5.1.18",
        "mysql-connector-java-5.1.49",
        "mysql-connector-java-8.0.16",
        "mariadb-java-client-1.5.9",
        "mariadb-java-client-2.7.12"
      })
  void anOldDriverWorks(String jar) {
    assertWorks(storeWithDriver(database.url().replace(":mariadb:", ":mysql:"), jar));

    closeTheOthers();
    eventually()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().matches("(?i).*abandoned.*")));
  }

  @Test
  void aBinaryLogOfStatementsWorks() {
    database.sql("SET GLOBAL binlog_format = STATEMENT");
    try {
      assertWorks(store(database.url(), "30s"));
      assertRacingNodesGetEachKeyOnce(List.of(another(), another(), another()), 5);
      assertThat(another().admin().describe()).anyMatch(line -> line.contains("STATEMENT"));
    } finally {
      database.sql("SET GLOBAL binlog_format = MIXED");
    }
  }

  @Test
  void theDescriptionSaysWhatACrashOrAFailoverCanLose() {
    database.sql("SET GLOBAL innodb_flush_log_at_trx_commit = 2");
    try {
      assertThat(String.join("\n", here.admin().describe()))
          .contains(
              "Server: MariaDB", "Driver: MariaDB", "a crash can lose", "a failover can lose");
    } finally {
      database.sql("SET GLOBAL innodb_flush_log_at_trx_commit = 1");
    }
  }

  @Override
  String createUser(String name, String password) {
    return "CREATE USER %1$s IDENTIFIED BY '%2$s';GRANT SELECT ON closed.* TO %1$s"
        .formatted(name, password);
  }
}
