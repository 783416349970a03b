package dev.lockweave.desk;

import static dev.lockweave.desk.Branch.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.desk.Branch.Order;
import dev.lockweave.harness.RedisServer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What an application sees when the store or a node fails. */
class FaultsIT {
  private static final String UNAVAILABLE = "threw dev.lockweave.LockUnavailableException";
  private static final String LOST = "threw dev.lockweave.LockLostException";
  private static final String BUSY = "threw dev.lockweave.LockBusyException";
  private static final String RAN = "returned null";

  private final RedisServer redis = RedisServer.start();

  @AfterEach
  void stop() {
    redis.close();
  }

  @Test
  void theVeryFirstCallSucceedsWithNoWaitAndTheDefaultTimeout() {
    try (Branch branch = Branch.on(redis.url(), "TIMEOUT=2s")) {
      assertThat(branch.pass("impatient", "k")).isEqualTo(RAN);
    }
  }

  @Test
  void anApplicationStartsWhileRedisIsDownFollowsEachPolicyAndRecovers() {
    redis.kill();
    try (Branch branch = Branch.on(redis.url(), "TIMEOUT=2s")) {
      for (int i = 0; i < 50; i++) {
        assertThat(branch.pass(i % 2 == 0 ? "exclusive" : "impatient", "k"))
            .startsWith(UNAVAILABLE);
      }
      Order unlocked = branch.enter("outageProceed", "k");
      assertThat(branch.pass("outageProceed", "k")).isEqualTo(RAN);
      unlocked.finish();
      assertThat(branch.pass("observed", "k")).isEqualTo(RAN);
      Order local = branch.enter("outageLocal/outageLocal", "k");
      assertThat(branch.pass("outageLocal", "k")).startsWith(BUSY);
      assertThat(branch.jvm.stderr()).hasSizeLessThan(8);

      redis.restart();
      eventually(() -> branch.pass("impatient", "k").equals(RAN));
      assertThat(branch.pass("outageLocal", "k")).startsWith(BUSY);
      local.finish();
      assertThat(branch.pass("outageLocal", "k")).isEqualTo(RAN);
    }
  }

  @Test
  void aFrozenRedisIsNeverCalledBusyAndObservingDoesNotWaitForIt() {
    try (Branch branch = Branch.on(redis.url(), "TIMEOUT=2s")) {
      Order before = branch.enter("outageLocal", "k");
      redis.freeze();
      assertThat(branch.pass("observed", "k")).isEqualTo(RAN);
      List<Order> calls = Stream.generate(() -> branch.call("impatient", "k")).limit(5).toList();
      calls.forEach(call -> assertThat(call.outcome()).startsWith(UNAVAILABLE));
      assertThat(branch.pass("outageLocal", "k")).startsWith(BUSY);
      assertThat(before.finish()).isEqualTo(RAN);

      redis.thaw();
      eventually(
          () ->
              redis.jedis().keys("lockweave:exclusive:*").isEmpty()
                  && branch.pass("outageLocal", "k").equals(RAN));
    }
  }

  @Test
  void aLostLockIsLoggedItsPolicyAppliesAndTheNextHolderIsLeftAlone() {
    try (Branch loser = Branch.on(redis.url(), "WATCHDOG=3s");
        Branch next = Branch.on(redis.url())) {
      Order stands = loser.enter("exclusive", "1");
      Order fails = loser.enter("lostThrow", "2");
      Order ownFailure = loser.enter("lostThrow", "3");
      Order interrupted = loser.enter("lostInterrupt", "4");
      IntStream.rangeClosed(1, 4).forEach(key -> redis.jedis().del("lockweave:exclusive:" + key));
      next.enter("exclusive", "1");

      assertThat(interrupted.saw("interrupted").outcome()).startsWith(LOST);
      assertThat(loser.jvm.awaitErrorLine("lost the lock lockweave:exclusive:1")).contains("ERROR");
      assertThat(stands.finish()).isEqualTo(RAN);
      assertThat(fails.finish()).startsWith(LOST);
      assertThat(ownFailure.send("throw").outcome()).contains("from the body");
      assertThat(loser.pass("impatient", "1")).startsWith(BUSY);
    }
  }

  @Test
  void aMethodDoesNotStartIfALockThatItReenteredWasLostWhileItWaitedForAnother() {
    try (Branch branch = Branch.on(redis.url(), "WATCHDOG=3s")) {
      Order obstacle = branch.enter("fixed", "k");
      Order call = branch.call("exclusive/pair", "k");
      branch.jvm.awaitErrorLine("for lockweave:fixed:k, longer than warn-wait");
      redis.jedis().del("lockweave:exclusive:k");
      branch.jvm.awaitErrorLine("lost the lock");
      obstacle.finish();
      assertThat(call.finish()).startsWith(LOST).endsWith("The method did not run.");
    }
  }

  @Test
  void aHolderThatWasPausedPastItsLeaseLearnsOfItAndAKilledOneFreesItsLocks() {
    try (Branch holder = Branch.on(redis.url(), "WATCHDOG=2s");
        Branch next = Branch.on(redis.url(), "PERMITS=1")) {
      Order paused = holder.enter("lostThrow", "k");
      holder.jvm.freeze();
      next.enter("exclusive", "k");
      holder.jvm.thaw();
      assertThat(paused.finish()).startsWith(LOST);

      List<String> methods = List.of("exclusive", "fair", "write", "semaphore");
      methods.forEach(method -> holder.enter(method, "killed"));
      List<Order> waiters = methods.stream().map(method -> next.call(method, "killed")).toList();
      holder.jvm.kill();
      waiters.forEach(Order::entered);
    }
  }

  @Test
  void aLockIsStillRenewedWhileTheApplicationShutsDown() {
    try (Branch branch = Branch.on(redis.url(), "WATCHDOG=3s")) {
      Order call = branch.enter("lostThrow", "k");
      Order hook = branch.order("hook", call.id);
      hook.value();
      branch.jvm.signal("TERM");
      branch.jvm.awaitLine("draining");
      awaitRenewalOf("lockweave:exclusive:k");
      assertThat(call.finish()).isEqualTo(RAN);
      branch.jvm.awaitExit();
      assertThat(redis.jedis().exists("lockweave:exclusive:k")).isFalse();
    }
  }

  @Test
  void tenThousandHeldAndTwoThousandAwaitedLocksTakeAHandfulOfThreadsAndConnections() {
    try (Branch holder = Branch.on(redis.url(), "WATCHDOG=12s");
        Branch waiter = Branch.on(redis.url())) {
      Order all = holder.enter("transfer", "1..10000");
      IntStream.rangeClosed(1, 2000)
          .forEach(key -> waiter.call("transfer", Integer.toString(key)).send("return"));
      eventually(() -> redis.jedis().pubsubChannels("*lockweave:account:*").size() == 2000);
      awaitRenewalOf("lockweave:account:9999");

      assertThat(redis.jedis().keys("lockweave:account:*")).hasSize(10_000);
      assertThat(redis.jedis().clientList().lines().count()).isLessThanOrEqualTo(12);
      Stream.of(holder, waiter)
          .forEach(
              branch ->
                  assertThat(Integer.parseInt(branch.order("threads").value())).isBetween(1, 6));
      all.finish();
      eventually(
          () ->
              waiter.jvm.stdout().stream().filter(line -> line.endsWith("ended " + RAN)).count()
                  == 2000);
      assertThat(holder.jvm.stderr()).noneMatch(line -> line.contains("lost the lock"));
    }
  }

  @Test
  @Tag("all")
  void aMillionDistinctKeysLeaveTheHeapAndRedisAsTheyWere() {
    try (Branch branch = Branch.on(redis.url())) {
      long before = Long.parseLong(branch.order("churn", "exclusive", 20_000).value());
      long after = Long.parseLong(branch.order("churn", "exclusive", 1_000_000).value());
      // A leak of a single reference per key would be four times this.
      assertThat(after - before).isLessThan(1_000_000);
      assertThat(redis.jedis().keys("*churn*")).isEmpty();
    }
  }

  private void awaitRenewalOf(String key) {
    long expiry = System.currentTimeMillis() + redis.jedis().pttl(key);
    eventually(
        () ->
            System.currentTimeMillis() + redis.jedis().pttl(key) > expiry + 500
                && redis.jedis().exists(key));
  }
}
