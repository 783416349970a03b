package dev.lockweave.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.persistence.boot.BankApplication;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.Jvm;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A controller loads the account, and then calls the locked transactional method. */
@Tag("all")
class SpringBootIT {
  private static final int DEPOSITS = 400;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @ParameterizedTest
  @ValueSource(strings = {"PostgreSQL", "MariaDB"})
  void twoNodesLoseNoDepositAndFailNoCall(String product) throws Exception {
    DatabaseServer database = product.equals("MariaDB") ? Servers.MARIADB : Servers.POSTGRES;
    Jvm jvm =
        Jvm.main(BankApplication.class.getName())
            .inheritClassPath()
            .property("server.address", "127.0.0.1")
            .property("server.port", 0)
            .property("spring.datasource.url", database.url())
            .property("spring.datasource.username", DatabaseServer.USER)
            .property("spring.datasource.password", DatabaseServer.PASSWORD)
            .rules(
                """
                store: %s
                rules:
                  - method: com.acme.persistence.boot.BankApplication.Accounts#deposit
                    key: id
                    wait: 60s
                  - {method: com.acme.persistence.boot.BankApplication.Accounts#refund, key: id}
                """
                    .formatted(Servers.redisStore()));
    try (Child first = jvm.start();
        Child second = jvm.start()) {
      List<String> ports =
          Stream.of(first, second)
              .map(node -> node.awaitLine("ready on port").replaceAll("\\D", ""))
              .toList();

      assertThat(deposit(database, ports, "locked")).isEqualTo(DEPOSITS);
      assertThat(deposit(database, ports, "unlocked")).isLessThan(DEPOSITS);
      assertANewTransactionLeavesTheSuspendedSessionAlone(database, ports.get(0));
      assertThat(first.stderr()).noneMatch(line -> line.contains("may be stale"));
    }
  }

  private void assertANewTransactionLeavesTheSuspendedSessionAlone(
      DatabaseServer database, String port) throws Exception {
    long account = Servers.openAccount(database);
    URI uri = URI.create("http://127.0.0.1:" + port + "/failing/" + account);
    http.send(
        HttpRequest.newBuilder(uri).timeout(Child.PATIENCE).build(),
        HttpResponse.BodyHandlers.discarding());
    assertThat(Servers.balance(database, account)).isEqualTo(1);
  }

  private int deposit(DatabaseServer database, List<String> ports, String path) throws Exception {
    long account = Servers.openAccount(database);
    List<Callable<Integer>> requests = new ArrayList<>();
    for (int i = 0; i < DEPOSITS; i++) {
      URI uri = URI.create("http://127.0.0.1:" + ports.get(i % 2) + "/" + path + "/" + account);
      HttpRequest request = HttpRequest.newBuilder(uri).timeout(Child.PATIENCE).build();
      requests.add(() -> http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode());
    }
    ExecutorService customers = Executors.newFixedThreadPool(8);
    try {
      for (Future<Integer> status : customers.invokeAll(requests)) {
        assertThat(status.get()).isEqualTo(200);
      }
    } finally {
      customers.shutdownNow();
    }
    return Servers.balance(database, account);
  }
}
