package dev.lockweave.chaos;

import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The database that {@link Depositor} writes to, and the check of its totals. No fault hits it. */
final class Accounts implements AutoCloseable {
  private final DatabaseServer database = PostgresServer.start();

  Accounts() {
    database.sql(
        """
        CREATE TABLE accounts (id INT PRIMARY KEY, balance BIGINT NOT NULL);
        CREATE TABLE deposits (call TEXT NOT NULL, account INT NOT NULL, balance_read BIGINT NOT NULL);
        INSERT INTO accounts SELECT id, 0 FROM generate_series(0, %d) AS id
        """
            .formatted(Depositor.ACCOUNTS - 1));
  }

  String url() {
    return "%s?user=%s&password=%s"
        .formatted(database.url(), DatabaseServer.USER, DatabaseServer.PASSWORD);
  }

  Path driver() {
    return database.driver();
  }

  /** One line of the totals. Each committed deposit adds 1. */
  String totals() {
    return database
        .sql(
            "SELECT (SELECT count(*) FROM deposits) || ' deposits were committed, and the balances"
                + " add up to ' || sum(balance) || '.' FROM accounts")
        .get(0);
  }

  /** Every deposit that is missing from the balances. */
  List<LostDeposit> lostDeposits(History history) {
    String sameBalance =
        "SELECT string_agg(call, ' ') FROM deposits GROUP BY account, balance_read"
            + " HAVING count(*) > 1";
    return database.sql(sameBalance).stream()
        .map(calls -> Stream.of(calls.split(" ")).map(history::commit).toList())
        .flatMap(commits -> LostDeposit.among(commits, history).stream())
        .toList();
  }

  @Override
  public void close() {
    database.close();
  }
}
