package dev.lockweave.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.bank.Teller;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.RedisServer;
import java.util.function.UnaryOperator;
import org.awaitility.core.ConditionFactory;

/** The rules for the bank, a Redis for them, and what must be true of the bank in every host. */
final class BankFixture implements AutoCloseable {
  static final String BUSY = "LockBusyException";

  final RedisServer redis = RedisServer.start();

  static Jvm plain() {
    return Jvm.main(Teller.class);
  }

  static String key(String account) {
    return "lockweave:account:north:" + account;
  }

  static ConditionFactory eventually() {
    return await().pollInSameThread().atMost(Child.PATIENCE);
  }

  /** Waits until Redis has been told to keep the account's lock for longer. */
  void awaitRenewal(String account) {
    long before = expiry(account);
    eventually().until(() -> expiry(account) > before + 1000);
  }

  private long expiry(String account) {
    long millisLeft = redis.jedis().pttl(key(account));
    assertThat(millisLeft).as("what is left of the lease").isPositive();
    return System.currentTimeMillis() + millisLeft;
  }

  String rules() {
    return rules("post", "0");
  }

  String rules(String method, String wait) {
    return """
    store: {url: '%s', timeout: 60s}
    rules:
      - method: com.acme.bank.Ledger#%s
        name: account
        key: [entry.branch, entry.account]
        wait: %s
    """
        .formatted(redis.url(), method, wait);
  }

  Child assertLocks(Jvm jvm) {
    return assertLocks(jvm, "AppClassLoader");
  }

  /** Runs a bank that has the agent, inside the named host, until it exits by itself. */
  Child assertLocks(Jvm jvm, String host) {
    try (Child bank = jvm.start()) {
      assertThat(bank.ask("where")).as("%s", bank).contains(host);
      assertLocks(bank);
      return bank.closeInput().awaitSuccess();
    }
  }

  void assertLocks(Child bank) {
    assertLocks(bank::ask, bank);
  }

  void assertLocks(UnaryOperator<String> teller, Child jvm) {
    assertThat(teller.apply("enter 1")).as("%s", jvm).isEqualTo("inside");
    assertThat(redis.jedis().hvals(key("1"))).as("%s", jvm).containsExactly("1");
    assertThat(teller.apply("post 1")).as("%s", jvm).isEqualTo(BUSY);
    assertThat(teller.apply("post 2")).as("%s", jvm).isEqualTo("posted");
    assertThat(teller.apply("leave")).as("%s", jvm).isEqualTo("left");
    assertThat(redis.jedis().exists(key("1"))).as("the lock outlives its call").isFalse();

    redis.jedis().hset(key("3"), "another-node", "1");
    assertThat(teller.apply("post 3")).as("%s", jvm).isEqualTo(BUSY);
    redis.jedis().del(key("3"));
    assertThat(teller.apply("post 3")).as("%s", jvm).isEqualTo("posted");

    assertThat(teller.apply("key-reads")).as("one lock for each of five calls").isEqualTo("5");
  }

  /** The control: with no agent, nothing in this host keeps two calls apart. */
  static void assertOverlaps(Jvm jvm) {
    try (Child bank = jvm.start()) {
      assertOverlaps(bank::ask, bank);
    }
  }

  static void assertOverlaps(UnaryOperator<String> teller, Child jvm) {
    assertThat(teller.apply("enter 1")).as("%s", jvm).isEqualTo("inside");
    assertThat(teller.apply("post 1")).as("%s", jvm).isEqualTo("posted");
  }

  @Override
  public void close() {
    redis.close();
  }
}
