package dev.lockweave.locking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.locking.AppNode.Command;
import org.junit.jupiter.api.Test;

/** The example rules files do what their comments say. */
class ExamplesIT {
  @Test
  void aCacheIsRebuiltOnlyWhenNobodyReadsIt() {
    try (RedisServer redis = RedisServer.start();
        AppNode a = AppNode.withExample("cache-rebuild.yaml", redis.url());
        AppNode b = AppNode.withExample("cache-rebuild.yaml", redis.url())) {
      Command reader = a.enter("price", "eu");
      b.enter("price", "eu").finish();
      b.enter("rebuild", "us").finish();

      Command rebuild = b.call("rebuild", "eu");
      AppNode.eventually(() -> !redis.jedis().pubsubChannels("*catalog:eu*").isEmpty());
      assertThat(rebuild.hasEntered()).isFalse();
      reader.finish();
      rebuild.awaitEntered();
      assertThat(a.callAndFinish("price", "eu")).contains("LockBusyException");
    }
  }

  @Test
  void moneyMovesOnce() {
    try (RedisServer redis = RedisServer.start();
        AppNode a = AppNode.withExample("billing.yaml", redis.url());
        AppNode b = AppNode.withExample("billing.yaml", redis.url())) {
      a.enter("pay", "order-1").finish();
      assertThat(b.callAndFinish("pay", "order-1")).endsWith("This order is already being paid.");

      a.enter("Billing#transfer", "2,1");
      assertThat(redis.jedis().keys("lockweave:account:*"))
          .containsExactlyInAnyOrder("lockweave:account:1", "lockweave:account:2");
      b.enter("Billing#transfer", "3,4").finish();

      a.enter("sendInvoices", "may").finish();
      Command second = b.call("sendInvoices", "may");
      assertThat(second.outcome()).startsWith("returned");
      assertThat(second.hasEntered()).isFalse();
    }
  }
}
