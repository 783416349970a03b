package dev.lockweave.chaos;

import static java.util.stream.Collectors.toMap;

import dev.lockweave.chaos.History.Execution;
import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.PostgresServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

  /**
   * The deposits that read the same balance, so that one overwrote the other. Those that no lease
   * can prevent are left out: see {@link #mayHaveOutlivedItsLock}.
   */
  List<String> lostUpdates(History history) {
    Map<String, Execution> deposits =
        history.executions(CallKind.DEPOSIT).collect(toMap(e -> e.pid() + "/" + e.call(), e -> e));
    List<String> lost = new ArrayList<>();
    String sameBalance =
        "SELECT string_agg(call, ' ') FROM deposits GROUP BY account, balance_read"
            + " HAVING count(*) > 1";
    for (String calls : database.sql(sameBalance)) {
      List<Execution> group = Stream.of(calls.split(" ")).map(deposits::get).toList();
      if (group.stream().noneMatch(deposit -> mayHaveOutlivedItsLock(deposit, history))) {
        lost.add("These read the same balance: " + group);
      }
    }
    return lost;
  }

  @Override
  public void close() {
    database.close();
  }

  /**
   * A commit cannot be taken back if the lock goes just after its last check: the worker paused, or
   * the store lost the key. A deposit that is missing from the history was told of a failure.
   */
  private static boolean mayHaveOutlivedItsLock(Execution deposit, History history) {
    return deposit == null
        || deposit.endedAt() - deposit.from() > WorkerSetup.LEASE.toNanos() / 2
        || history.lostData(deposit.calledAt(), deposit.endedAt());
  }
}
