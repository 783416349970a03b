package dev.lockweave.wildfly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.PostgresServer;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.harness.WildFlyServer;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two WildFly servers deposit into the same accounts, in their containers' transactions. */
@Tag("all")
class WildFlyIT {
  private static final int DEPOSITS = 100;
  private static final AtomicLong ACCOUNTS = new AtomicLong();

  @AutoClose private static RedisServer redis;
  @AutoClose private static PostgresServer database;
  @AutoClose private static WildFlyServer first;
  @AutoClose private static WildFlyServer second;

  private final long account = ACCOUNTS.incrementAndGet();

  @BeforeAll
  static void startTwoServers() {
    redis = RedisServer.start();
    database = PostgresServer.start();
    database.sql("create table account (id bigint primary key, balance bigint)");
    database.sql("create table timer_run (one int)");
    database.sql("create table go_ahead (one int)");
    first = launch();
    second = launch();
    first.awaitStart();
    second.awaitStart();
  }

  private static WildFlyServer launch() {
    String rules =
        """
        store: {url: '%s', timeout: 60s}
        rules:
          - method: [com.acme.ejb.AccountsBean#deposit*, com.acme.ejb.CdiAccounts#deposit]
            name: account
            key: id
            wait: 60s
          - {method: com.acme.ejb.AccountsBean#onTimer, name: account, key: timer.info, wait: 60s}
        """
            .formatted(redis.url());
    String url =
        "%s?user=%s&password=%s"
            .formatted(database.url(), DatabaseServer.USER, DatabaseServer.PASSWORD);
    return WildFlyServer.launch(
        jvm ->
            jvm.rules(rules)
                .property("bank.url", url)
                .property("bank.driver", database.driver().getFileName()),
        database.driver(),
        Project.file("test-app/wildfly/target/bank.war"));
  }

  @BeforeEach
  void openAnAccount() {
    database.sql("insert into account values (" + account + ", 0)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ejb", "cdi", "asynchronous", "facade-requires-new"})
  void aLockedMethodWithATransactionOfItsOwnLosesNothingAndDrawsNoWarning(String way)
      throws Exception {
    List<String> earlier = warnings();
    deposit(way);
    assertThat(balance()).isEqualTo(DEPOSITS);
    assertThat(warnings()).isEqualTo(earlier);
  }

  @ParameterizedTest
  @CsvSource({"facade, checkAndDeposit", "facade-cdi, checkAndDepositThroughCdi"})
  void aFacadeThatReadsFirstLosesNothingAndIsNamedOnce(String way, String method) throws Exception {
    deposit(way);
    assertThat(balance()).isEqualTo(DEPOSITS);
    await()
        .untilAsserted(
            () ->
                assertThat(warnings())
                    .filteredOn(line -> line.contains("TellerBean#" + method + " instead"))
                    .hasSize(1));
  }

  @Test
  void timersLoseNothing() throws Exception {
    deposit("timer");
    await()
        .atMost(Child.PATIENCE)
        .until(() -> database.sql("select * from timer_run").size() == DEPOSITS);
    assertThat(balance()).isEqualTo(DEPOSITS);
  }

  @Test
  void withoutALockDepositsAreLost() throws Exception {
    deposit("unlocked");
    assertThat(balance()).isBetween(1, DEPOSITS - 1);
  }

  @Test
  void aLostLockStopsTheContainersCommit() {
    var response =
        CompletableFuture.supplyAsync(() -> first.get("/bank/deposit/slow?id=" + account));
    String pattern = "*:account:" + account;
    await().atMost(Child.PATIENCE).until(() -> !redis.jedis().keys(pattern).isEmpty());
    redis.jedis().keys(pattern).forEach(redis.jedis()::del);
    database.sql("insert into go_ahead values (1)");

    assertThat(response.join().statusCode()).isEqualTo(500);
    first.process().awaitLine("LockLostException");
    assertThat(balance()).isZero();
  }

  private void deposit(String way) throws Exception {
    List<Callable<HttpResponse<String>>> requests = new ArrayList<>();
    for (int i = 0; i < DEPOSITS; i++) {
      WildFlyServer server = i % 2 == 0 ? first : second;
      requests.add(() -> server.get("/bank/deposit/" + way + "?id=" + account));
    }
    ExecutorService customers = Executors.newFixedThreadPool(8);
    try {
      for (Future<HttpResponse<String>> response : customers.invokeAll(requests)) {
        assertThat(response.get().statusCode()).as(response.get().body()).isEqualTo(200);
      }
    } finally {
      customers.shutdownNow();
    }
  }

  private int balance() {
    return Integer.parseInt(
        database.sql("select balance from account where id = " + account).get(0));
  }

  private static List<String> warnings() {
    return first.process().stderr().stream().filter(line -> line.contains("may be stale")).toList();
  }
}
