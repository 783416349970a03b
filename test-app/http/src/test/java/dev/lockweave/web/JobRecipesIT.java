package dev.lockweave.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.RedisServer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two nodes fire the same jobs over and over. One of them still has ShedLock switched on. */
@Tag("all")
class JobRecipesIT {
  @Test
  void eachJobRunsOnceInAll() {
    try (RedisServer redis = RedisServer.start()) {
      String rules =
          Recipes.store(redis)
              + Recipes.under("A job on several nodes")
              + Recipes.rulesUnder("Coming from ShedLock");
      try (Child first = node(rules).start();
          Child second = node(rules).args("shedlock").start()) {
        await()
            .atMost(Child.PATIENCE)
            .untilAsserted(
                () -> {
                  for (Child node : List.of(first, second)) {
                    assertThat(String.join("\n", node.stderr()))
                        .contains(
                            skipped("InvoiceJob#execute"),
                            skipped("Reminders#send"),
                            skipped("Reminders#sendDigest"));
                  }
                  assertThat(first.stderr() + " " + second.stderr())
                      .contains(skipped("Reminders#archive"));
                  assertThat(second.stdout()).contains("ShedLock was asked");
                  assertThat(Stream.concat(first.stdout().stream(), second.stdout().stream()))
                      .filteredOn(line -> line.startsWith("ran "))
                      .containsExactlyInAnyOrder(
                          "ran invoices", "ran reminders", "ran digest", "ran archive");
                });
      }
    }
  }

  private static Jvm node(String rules) {
    return Edition.JAKARTA.jvm("com.acme.jobs.JobNode").rules(rules);
  }

  private static String skipped(String method) {
    return "skipped a call of com.acme.jobs." + method + ",";
  }
}
