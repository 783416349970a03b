package dev.lockweave.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.bank.app.BankConsole;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.RedisServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.h2.tools.Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** 100 transactional deposits of 1, made by two JVMs that share a database. */
class DepositsIT {
  private static final String DATABASE = "mem:bank;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=60000";
  private static final JdbcTemplate SQL =
      new JdbcTemplate(new DriverManagerDataSource("jdbc:h2:" + DATABASE, "", ""));

  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  private static Server server;

  private final String account = UUID.randomUUID().toString();

  @BeforeAll
  static void serveTheDatabase() throws SQLException {
    SQL.execute("create table account (id varchar(64) primary key, balance int)");
    server = Server.createTcpServer("-tcpPort", "0").start();
  }

  @AfterAll
  static void stopTheDatabase() {
    server.stop();
  }

  @BeforeEach
  void openAnAccount() {
    SQL.update("insert into account values (?, 0)", account);
  }

  @Test
  void withTheAgentNoDepositIsLost() throws Exception {
    assertThat(depositOnPlainSpring(this::withAgent)).isEqualTo(100);
  }

  @Test
  void withoutItSomeAre() throws Exception {
    assertThat(depositOnPlainSpring(jvm -> jvm)).isBetween(1, 99);
  }

  @Tag("all")
  @Test
  void withTheAgentTwoSpringBootJarsLoseNoDeposit() throws Exception {
    assertThat(depositOverHttp(this::withAgent)).isEqualTo(100);
  }

  @Tag("all")
  @Test
  void withoutItTheyLoseSome() throws Exception {
    assertThat(depositOverHttp(jvm -> jvm)).isBetween(1, 99);
  }

  private Jvm withAgent(Jvm jvm) {
    return jvm.rules(
        """
        store: {url: '%s', timeout: 60s}
        rules:
          - method: com.acme.bank.app.Accounts#deposit
            key: account
            wait: 60s
        """
            .formatted(REDIS.url()));
  }

  private int depositOnPlainSpring(UnaryOperator<Jvm> setUp) throws Exception {
    try (Child old = start(setUp.apply(LibraryStack.SPRING_5.run(BankConsole.class)));
        Child current = start(setUp.apply(LibraryStack.CURRENT.run(BankConsole.class)))) {
      List<Child> nodes = List.of(old, current);
      nodes.forEach(node -> node.awaitLine("ready"));
      nodes.forEach(node -> node.send(account));
      nodes.forEach(node -> node.awaitLine("deposited"));
    }
    return balance();
  }

  private int depositOverHttp(UnaryOperator<Jvm> setUp) throws Exception {
    ExecutorService customers = Executors.newFixedThreadPool(10);
    try (Child old = start(setUp.apply(fatJar("transactions-java8").on(Jdk.JAVA_8)));
        Child current = start(setUp.apply(fatJar("transactions").on(Jdk.JAVA_25)))) {
      List<HttpRequest> requests =
          List.of(
              deposit(old, "Boot 2\\.7\\.\\d+ on Java 1\\.8 .*"),
              deposit(current, "Boot 4\\.\\S+ on Java 25 .*"));
      HttpClient http = HttpClient.newHttpClient();
      List<Callable<Integer>> deposits = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        HttpRequest request = requests.get(i % 2);
        deposits.add(() -> http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode());
      }
      for (Future<Integer> status : customers.invokeAll(deposits)) {
        assertThat(status.get()).isEqualTo(200);
      }
    } finally {
      customers.shutdownNow();
    }
    return balance();
  }

  private static Jvm fatJar(String module) {
    return Jvm.jar(Project.file("test-app/" + module + "/target/bank-boot.jar"));
  }

  private HttpRequest deposit(Child node, String expectedGreeting) {
    String greeting = node.awaitLine("is ready on port");
    assertThat(greeting).matches(expectedGreeting);
    String port = greeting.substring(greeting.lastIndexOf(' ') + 1);
    return HttpRequest.newBuilder(
            URI.create("http://127.0.0.1:" + port + "/accounts/" + account + "/deposits"))
        .POST(HttpRequest.BodyPublishers.noBody())
        .timeout(Child.PATIENCE)
        .build();
  }

  private static Child start(Jvm jvm) {
    String url = "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/" + DATABASE;
    return jvm.property("database", url).start();
  }

  private int balance() {
    return SQL.queryForObject("select balance from account where id = ?", Integer.class, account);
  }
}
