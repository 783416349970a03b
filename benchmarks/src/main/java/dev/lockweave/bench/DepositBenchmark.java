package dev.lockweave.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.bench.deposit.DepositApplication;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Ports;
import dev.lockweave.harness.PostgresServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A locked {@code @Transactional} deposit over HTTP, with Redis 1 ms away. */
final class DepositBenchmark {
  private static final int ACCOUNTS = 1024;
  private static final int CLIENTS = 16;

  private record Application(String label, Child jvm, int port) implements AutoCloseable {
    String request(String method, String path) {
      try {
        var uri = URI.create("http://127.0.0.1:" + port + path);
        var connection = (HttpURLConnection) uri.toURL().openConnection();
        connection.setRequestMethod(method);
        try (var body = connection.getInputStream()) {
          return new String(body.readAllBytes(), UTF_8);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    long compilingNanos() {
      return Long.parseLong(request("GET", "/compiling-millis")) * 1_000_000;
    }

    @Override
    public void close() {
      jvm.close();
    }
  }

  private final BenchOptions options;
  private final Backend redis;
  private final DatabaseServer database;

  private DepositBenchmark(BenchOptions options, Backend redis, DatabaseServer database) {
    this.options = options;
    this.redis = redis;
    this.database = database;
  }

  static void report(BenchOptions options) throws InterruptedException {
    // The JDK's client would keep only five connections open.
    System.setProperty("http.maxConnections", Integer.toString(CLIENTS));
    try (Backend redis = RedisBackend.distant();
        var database = PostgresServer.start()) {
      // Waiting for the disk would hide the cost of the lock.
      database.sql("alter role " + DatabaseServer.USER + " set synchronous_commit = off");
      database.sql("create table account (id bigint primary key, balance bigint)");
      database.sql(
          "insert into account select id, 0 from generate_series(0, %d) id".formatted(ACCOUNTS));
      new DepositBenchmark(options, redis, database).run();
    }
  }

  private void run() throws InterruptedException {
    try (Application unlocked = start("no lock", jvm())) {
      if (deposit(unlocked, CLIENTS, 1).overlaps() == 0) {
        throw new IllegalStateException("The check saw no lost deposit where nothing locks");
      }
    }
    String rules =
        """
        store: %s
        log: {level: error}
        rules:
          - {method: com.acme.bench.deposit.DepositApplication$Accounts#deposit, key: id, wait: 5m}
        """
            .formatted(redis.store());
    try (Application agent = start("Lockweave", jvm().rules(rules));
        Application aspect =
            start("Redisson aspect", jvm().property("aspect.redis", redis.url()))) {
      compare(agent, aspect, CLIENTS, ACCOUNTS, 1);
      compare(agent, aspect, 1, ACCOUNTS, 1);
      compare(agent, aspect, CLIENTS, 1, 1.3);
    }
  }

  private void compare(
      Application agent, Application aspect, int clients, int accounts, double target)
      throws InterruptedException {
    String heading = "Deposits over HTTP: %d client(s), %d account(s)".formatted(clients, accounts);
    if (!options.load.matcher(heading).find()) {
      return;
    }
    Map<Application, List<RoundResult>> results =
        RoundScheduler.warmed(
            List.of(agent, aspect),
            options,
            application -> {
              RoundResult round = deposit(application, clients, accounts);
              if (round.overlaps() != 0) {
                throw new IllegalStateException(
                    application.label + " lost " + round.overlaps() + " deposits");
              }
              return round;
            });
    Comparison.printTable(heading, results, Application::label);
    double ratio =
        MedianRange.of(results.get(agent), RoundResult::rate).median()
            / MedianRange.of(results.get(aspect), RoundResult::rate).median();
    System.out.println(
        MarkdownReport.verdict(
            "- %sx the rate of the aspect; target at least %sx"
                .formatted(MarkdownReport.number(ratio), target),
            ratio >= target));
  }

  /** One round. Its overlaps are the deposits that were confirmed and are not in the database. */
  private RoundResult deposit(Application application, int clients, int accounts) {
    long totalBefore = total();
    long compilingBefore = application.compilingNanos();
    long cpuBefore = application.jvm.cpu().toNanos();
    long storeCpuBefore = redis.cpuNanos();
    List<CompletableFuture<RoundResult>> running =
        IntStream.range(0, clients)
            .mapToObj(
                client ->
                    CompletableFuture.supplyAsync(
                        () -> runClient(application, client, clients, accounts),
                        task -> new Thread(task).start()))
            .toList();
    RoundResult sent =
        running.stream().map(CompletableFuture::join).reduce(RoundResult::plus).orElseThrow();
    return new RoundResult(
        sent.calls(),
        sent.elapsed(),
        application.jvm.cpu().toNanos() - cpuBefore,
        redis.cpuNanos() - storeCpuBefore,
        application.compilingNanos() - compilingBefore,
        sent.worstWait(),
        sent.calls() - (total() - totalBefore));
  }

  /** Clients share an account only if there are fewer accounts than clients. */
  private RoundResult runClient(Application application, int client, int clients, int accounts) {
    long start = System.nanoTime();
    long now = start;
    long calls = 0;
    long slowest = 0;
    while (now - start < options.round().toNanos()) {
      long sentAt = now;
      application.request("POST", "/deposits/" + (client + calls++ * clients) % accounts);
      now = System.nanoTime();
      slowest = Math.max(slowest, now - sentAt);
    }
    return new RoundResult(calls, now - start, 0, 0, 0, slowest, 0);
  }

  private long total() {
    return Long.parseLong(database.sql("select sum(balance) from account").get(0));
  }

  private Jvm jvm() {
    return Jvm.main(DepositApplication.class.getName())
        .classPath(ApplicationLauncher.bootClassPath())
        .options("-Xms512m", "-Xmx512m")
        .property("database.url", database.url())
        .property("database.user", DatabaseServer.USER)
        .property("database.password", DatabaseServer.PASSWORD);
  }

  private Application start(String label, Jvm jvm) {
    int port = Ports.free();
    Child child =
        options
            .apply(jvm, label.replace(' ', '-'))
            .args("--server.address=127.0.0.1", "--server.port=" + port)
            .start();
    child.awaitLine("@started");
    return new Application(label, child, port);
  }
}
