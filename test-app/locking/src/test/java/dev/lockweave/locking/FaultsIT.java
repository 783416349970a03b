package dev.lockweave.locking;

import static dev.lockweave.locking.AppNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.locking.AppNode.Command;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What an application sees when the store or a node fails. */
@Tag("all")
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
    try (AppNode node = AppNode.on(redis.url(), "TIMEOUT=2s")) {
      assertThat(node.callAndFinish("noWait", "k")).isEqualTo(RAN);
    }
  }

  @Test
  void anApplicationStartsWhileRedisIsDownFollowsEachPolicyAndRecovers() {
    redis.kill();
    try (AppNode node = AppNode.on(redis.url(), "TIMEOUT=2s")) {
      for (int i = 0; i < 50; i++) {
        assertThat(node.callAndFinish(i % 2 == 0 ? "exclusive" : "noWait", "k"))
            .startsWith(UNAVAILABLE);
      }
      Command unlocked = node.enter("outageProceed", "k");
      assertThat(node.callAndFinish("outageProceed", "k")).isEqualTo(RAN);
      unlocked.finish();
      assertThat(node.callAndFinish("observed", "k")).isEqualTo(RAN);
      Command local = node.enter("outageLocal/outageLocal", "k");
      assertThat(node.callAndFinish("outageLocal", "k")).startsWith(BUSY);
      assertThat(node.jvm.stderr()).hasSizeLessThan(8);

      redis.restart();
      eventually(() -> node.callAndFinish("noWait", "k").equals(RAN));
      assertThat(node.callAndFinish("outageLocal", "k")).startsWith(BUSY);
      local.finish();
      assertThat(node.callAndFinish("outageLocal", "k")).isEqualTo(RAN);
    }
  }

  @Test
  void aFrozenRedisIsNeverCalledBusyAndObservingDoesNotWaitForIt() {
    try (AppNode node = AppNode.on(redis.url(), "TIMEOUT=2s")) {
      Command before = node.enter("outageLocal", "k");
      redis.freeze();
      assertThat(node.callAndFinish("observed", "k")).isEqualTo(RAN);
      List<Command> calls = Stream.generate(() -> node.call("noWait", "k")).limit(5).toList();
      calls.forEach(call -> assertThat(call.outcome()).startsWith(UNAVAILABLE));
      assertThat(node.callAndFinish("outageLocal", "k")).startsWith(BUSY);
      assertThat(before.finish()).isEqualTo(RAN);

      redis.thaw();
      eventually(
          () ->
              redis.jedis().keys("lockweave:exclusive:*").isEmpty()
                  && node.callAndFinish("outageLocal", "k").equals(RAN));
    }
  }

  @Test
  void aLostLockIsLoggedItsPolicyAppliesAndTheNextHolderIsLeftAlone() {
    try (AppNode loser = AppNode.on(redis.url(), "WATCHDOG=3s");
        AppNode next = AppNode.on(redis.url())) {
      Command returns = loser.enter("exclusive", "1");
      Command fails = loser.enter("lostThrow", "2");
      Command ownFailure = loser.enter("lostThrow", "3");
      Command interrupted = loser.enter("lostInterrupt", "4");
      IntStream.rangeClosed(1, 4).forEach(key -> redis.jedis().del("lockweave:exclusive:" + key));
      next.enter("exclusive", "1");

      assertThat(interrupted.awaitEvent("interrupted").outcome()).startsWith(LOST);
      assertThat(loser.jvm.awaitErrorLine("lost the lock lockweave:exclusive:1")).contains("ERROR");
      assertThat(returns.finish()).isEqualTo(RAN);
      assertThat(fails.finish()).startsWith(LOST);
      assertThat(ownFailure.signal("throw").outcome()).contains("from the body");
      assertThat(loser.callAndFinish("noWait", "1")).startsWith(BUSY);
    }
  }

  @Test
  void aMethodDoesNotStartIfALockThatItReenteredWasLostWhileItWaitedForAnother() {
    try (AppNode node = AppNode.on(redis.url(), "WATCHDOG=3s")) {
      Command blocker = node.enter("fixed", "k");
      Command call = node.call("exclusive/pair", "k");
      node.jvm.awaitErrorLine("for lockweave:fixed:k, longer than warn-wait");
      redis.jedis().del("lockweave:exclusive:k");
      node.jvm.awaitErrorLine("lost the lock");
      blocker.finish();
      assertThat(call.finish()).startsWith(LOST).endsWith("The method did not run.");
    }
  }

  @Test
  void aHolderThatWasPausedPastItsLeaseLearnsOfItAndAKilledOneFreesItsLocks() {
    try (AppNode holder = AppNode.on(redis.url(), "WATCHDOG=2s");
        AppNode next = AppNode.on(redis.url(), "PERMITS=1")) {
      Command paused = holder.enter("lostThrow", "k");
      holder.jvm.freeze();
      next.enter("exclusive", "k");
      holder.jvm.thaw();
      assertThat(paused.finish()).startsWith(LOST);

      List<String> methods = List.of("exclusive", "fair", "write", "semaphore");
      methods.forEach(method -> holder.enter(method, "killed"));
      List<Command> waiters = methods.stream().map(method -> next.call(method, "killed")).toList();
      holder.jvm.kill();
      waiters.forEach(Command::awaitEntered);
    }
  }

  @Test
  void aLockIsStillRenewedWhileTheApplicationShutsDown() {
    try (AppNode node = AppNode.on(redis.url(), "WATCHDOG=3s")) {
      Command call = node.enter("lostThrow", "k");
      Command hook = node.send("hook", call.id);
      hook.value();
      node.jvm.signal("TERM");
      node.jvm.awaitLine("draining");
      awaitRenewalOf("lockweave:exclusive:k");
      assertThat(call.finish()).isEqualTo(RAN);
      node.jvm.awaitExit();
      assertThat(redis.jedis().exists("lockweave:exclusive:k")).isFalse();
    }
  }

  @Test
  void tenThousandHeldAndTwoThousandAwaitedLocksTakeAHandfulOfThreadsAndConnections() {
    try (AppNode holder = AppNode.on(redis.url(), "WATCHDOG=12s");
        AppNode waiter = AppNode.on(redis.url())) {
      Command all = holder.enter("transfer", "1..10000");
      IntStream.rangeClosed(1, 2000)
          .forEach(key -> waiter.call("transfer", Integer.toString(key)).signal("return"));
      eventually(() -> redis.jedis().pubsubChannels("*lockweave:account:*").size() == 2000);
      awaitRenewalOf("lockweave:account:9999");

      assertThat(redis.jedis().keys("lockweave:account:*")).hasSize(10_000);
      assertThat(redis.jedis().clientList().lines().count()).isLessThanOrEqualTo(12);
      Stream.of(holder, waiter)
          .forEach(
              node -> assertThat(Integer.parseInt(node.send("threads").value())).isBetween(1, 6));
      all.finish();
      eventually(
          () ->
              waiter.jvm.stdout().stream().filter(line -> line.endsWith("ended " + RAN)).count()
                  == 2000);
      assertThat(holder.jvm.stderr()).noneMatch(line -> line.contains("lost the lock"));
    }
  }

  @Test
  void aMillionDistinctKeysLeaveTheHeapAndRedisAsTheyWere() {
    try (AppNode node = AppNode.on(redis.url())) {
      long before = Long.parseLong(node.send("lockDistinctKeys", "exclusive", 20_000).value());
      long after = Long.parseLong(node.send("lockDistinctKeys", "exclusive", 1_000_000).value());
      // A leak of a single reference per key would be four times this.
      assertThat(after - before).isLessThan(1_000_000);
      assertThat(redis.jedis().keys("*distinct*")).isEmpty();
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
