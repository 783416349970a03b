package dev.lockweave.desk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.desk.Branch.Order;
import dev.lockweave.harness.RedisServer;
import org.junit.jupiter.api.Test;

/** The example rules files do what their comments say. */
class ExamplesIT {
  @Test
  void aCacheIsRebuiltOnlyWhenNobodyReadsIt() {
    try (RedisServer redis = RedisServer.start();
        Branch a = Branch.withExample("cache-rebuild.yaml", redis.url());
        Branch b = Branch.withExample("cache-rebuild.yaml", redis.url())) {
      Order reader = a.enter("price", "eu");
      b.enter("price", "eu").finish();
      b.enter("rebuild", "us").finish();

      Order rebuild = b.call("rebuild", "eu");
      Branch.eventually(() -> !redis.jedis().pubsubChannels("*catalog:eu*").isEmpty());
      assertThat(rebuild.hasEntered()).isFalse();
      reader.finish();
      rebuild.entered();
      assertThat(a.pass("price", "eu")).contains("LockBusyException");
    }
  }

  @Test
  void moneyMovesOnce() {
    try (RedisServer redis = RedisServer.start();
        Branch a = Branch.withExample("billing.yaml", redis.url());
        Branch b = Branch.withExample("billing.yaml", redis.url())) {
      a.enter("pay", "order-1").finish();
      assertThat(b.pass("pay", "order-1")).endsWith("This order is already being paid.");

      a.enter("Billing#transfer", "2,1");
      assertThat(redis.jedis().keys("lockweave:account:*"))
          .containsExactlyInAnyOrder("lockweave:account:1", "lockweave:account:2");
      b.enter("Billing#transfer", "3,4").finish();

      a.enter("sendInvoices", "may").finish();
      Order second = b.call("sendInvoices", "may");
      assertThat(second.outcome()).startsWith("returned");
      assertThat(second.hasEntered()).isFalse();
    }
  }
}
