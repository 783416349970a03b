package dev.lockweave.bench;

import com.acme.bench.SessionBatch;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.PostgresServer;
import dev.lockweave.harness.RedisServer;
import java.util.ArrayList;
import java.util.List;

/** One Hibernate session loads many entities, makes a locked call with each, and commits. */
final class SessionBatchBenchmark {
  private SessionBatchBenchmark() {}

  static void report(BenchOptions options) {
    MarkdownReport.table(
        "Locked calls in one Hibernate session", "Calls", "µs a call, no agent", "µs a call");
    try (var redis = RedisServer.start();
        var database = PostgresServer.start();
        Child plain = options.apply(batch(database), "no-agent").start();
        Child locked = options.apply(batch(database), "agent").rules(rules(redis)).start()) {
      database.sql("create table account (id bigint primary key, balance bigint)");
      database.sql("insert into account select id, 0 from generate_series(1, 10000) id");
      long deposits = 0;
      for (int calls : new int[] {1_000, 10_000}) {
        MarkdownReport.row(calls, measure(plain, calls, options), measure(locked, calls, options));
        deposits += 2 * (10_000L + (long) calls * options.rounds);
      }
      if (!database.sql("select sum(balance) from account").equals(List.of("" + deposits))) {
        throw new IllegalStateException("The batches did not make every deposit");
      }
    }
  }

  private static MedianRange measure(Child batch, int calls, BenchOptions options) {
    batch.send("10000").awaitLine("nanos ");
    List<Double> micros = new ArrayList<>();
    for (int round = 0; round < options.rounds; round++) {
      String line = batch.send("" + calls).awaitLine("nanos ");
      micros.add(Long.parseLong(line.substring("nanos ".length())) / 1000.0 / calls);
    }
    return MedianRange.of(micros, each -> each);
  }

  private static Jvm batch(DatabaseServer database) {
    return Jvm.main(SessionBatch.class.getName())
        .inheritClassPath()
        .property("hibernate.connection.url", database.url())
        .property("hibernate.connection.username", DatabaseServer.USER)
        .property("hibernate.connection.password", DatabaseServer.PASSWORD);
  }

  private static String rules(RedisServer redis) {
    return """
        store: {url: '%s', timeout: 60s}
        rules:
          - {method: com.acme.bench.SessionBatch#deposit, key: account.id}
        """
        .formatted(redis.url());
  }
}
