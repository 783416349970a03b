package dev.lockweave.locking;

import static dev.lockweave.locking.AppNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.locking.AppNode.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each type of rule across JVMs, with the same application and no agent as the control. */
class PatternsIT {
  private static final String BUSY = "threw dev.lockweave.LockBusyException";
  private static final String RAN = "returned null";

  private static RedisServer redis;
  private static AppNode a;
  private static AppNode b;
  private static AppNode c;
  private static AppNode unlockedA;
  private static AppNode unlockedB;

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
    a = AppNode.on(redis.url());
    b = AppNode.on(redis.url());
    c = AppNode.on(redis.url(), "PERMITS=4");
    unlockedA = AppNode.withoutAgent();
    unlockedB = AppNode.withoutAgent();
    Stream.of(a, b, c)
        .forEach(node -> assertThat(node.callAndFinish("exclusive", "warm")).isEqualTo(RAN));
  }

  @AfterAll
  static void stop() {
    Stream.of(a, b, c, unlockedA, unlockedB).forEach(AppNode::close);
    redis.close();
  }

  private static BodyIntervals race(AppNode one, AppNode other, String method) {
    return BodyIntervals.of(
        one.send("race", method, "race", 6, 40), other.send("race", method, "race", 6, 40));
  }

  /** Waits until that many nodes listen for the release of a key that ends so. */
  private static void awaitWaiters(String key, int nodes) {
    eventually(
        () ->
            redis.jedis().pubsubChannels("*" + key + "*").stream()
                    .mapToLong(channel -> redis.jedis().pubsubNumSub(channel).get(channel))
                    .sum()
                >= nodes);
  }

  @ParameterizedTest
  @CsvSource({
    "exclusive,1",
    "annotated,1",
    "fixed,1",
    "fair,1",
    "write,1",
    "transfer,1",
    "semaphore,3",
    "annotatedPool,3"
  })
  void twoJvmsStayWithinTheLimitThatTheyBreakWithoutTheAgent(String method, int limit) {
    BodyIntervals locked = race(a, b, method);
    assertThat(locked.intervals()).hasSize(480);
    assertThat(locked.maxConcurrent()).isEqualTo(limit);
    assertThat(race(unlockedA, unlockedB, method).maxConcurrent()).isGreaterThan(limit);
  }

  @Test
  void anExclusiveLockIsAHashAtTheDocumentedKeyAndARefusalNamesRuleKeyAndHolder() {
    Command holder = a.enter("exclusive", "sku-1");
    assertThat(redis.jedis().type("lockweave:exclusive:sku-1")).isEqualTo("hash");
    assertThat(b.callAndFinish("noWait", "sku-1"))
        .startsWith(BUSY)
        .contains(
            "'exclusive'",
            "lockweave:exclusive:sku-1",
            "thread '" + holder.id + "'",
            "pid " + a.jvm.pid(),
            "waited");
    assertThat(b.callAndFinish("noWait", "sku-2")).isEqualTo(RAN);

    assertThat(holder.signal("throw").outcome())
        .isEqualTo("threw java.lang.IllegalStateException: from the body");
    assertThat(b.callAndFinish("noWait", "sku-1")).isEqualTo(RAN);
  }

  @Test
  void aBusyCallIsAnsweredAsItsRuleSays() {
    Command holder = a.enter("exclusive", "answers");
    assertThat(b.callAndFinish("fallback", "answers")).isEqualTo("returned -1");
    assertThat(b.callAndFinish("skip", "answers")).isEqualTo("returned []");
    assertThat(b.callAndFinish("ownException", "answers"))
        .isEqualTo("threw com.acme.app.LockedMethods$TryLater: 请稍后再试");
    assertThat(b.callAndFinish("conditional", "answers")).startsWith(BUSY);
    holder.finish();
    assertThat(b.callAndFinish("fallback", "answers")).isEqualTo("returned 1");
  }

  @Test
  void aFalseConditionAndARuleThatIsOffTakeNoLock() {
    for (String method : List.of("conditional", "off")) {
      Command first = a.enter(method, "free");
      assertThat(redis.jedis().keys("*free*")).isEmpty();
      assertThat(b.callAndFinish(method, "free")).isEqualTo(RAN);
      first.finish();
    }
  }

  @Test
  void aNestedCallReentersAndTheSecondOfTwoRulesUndoesTheFirst() {
    assertThat(a.callAndFinish("exclusive/noWait/noWait", "nest")).isEqualTo(RAN);
    Command holder = a.enter("exclusive", "two");
    assertThat(b.callAndFinish("twoRules", "two")).startsWith(BUSY);
    holder.finish();
    assertThat(b.enter("twoRules", "two").finish()).isEqualTo(RAN);
  }

  @Test
  void aFairLockServesInOrderOfArrivalPastWaitersThatLeftOrDied() {
    Command holder = a.enter("fair", "queue");
    List<Command> waiters = new ArrayList<>();
    try (AppNode killed = AppNode.on(redis.url())) {
      for (AppNode node : List.of(b, killed, a, c, b, a, c, b)) {
        waiters.add(node.call("fair", "queue"));
        String places = Integer.toString(waiters.size());
        eventually(() -> places.equals(redis.jedis().hget("lockweave:fair:queue", "tail")));
      }
      killed.jvm.kill();
    }
    waiters.remove(1);
    assertThat(waiters.remove(2).signal("interrupt").outcome()).contains(BUSY);

    holder.finish();
    while (!waiters.isEmpty()) {
      eventually(() -> waiters.stream().anyMatch(Command::hasEntered));
      assertThat(waiters).filteredOn(Command::hasEntered).containsExactly(waiters.get(0));
      waiters.remove(0).finish();
    }
  }

  @Test
  void readersShareAndAWriterIsAlone() {
    Command first = a.enter("read", "page");
    Command second = b.enter("read", "page");
    Command writer = c.call("write", "page");
    awaitWaiters("shared:page", 1);
    first.finish();
    assertThat(writer.hasEntered()).isFalse();
    second.finish();
    writer.awaitEntered().finish();

    Command reads = a.send("race", "read", "mix", 2, 100);
    Command writes = b.send("race", "write", "mix", 2, 100);
    assertThat(BodyIntervals.of(reads).overlap(BodyIntervals.of(writes))).isFalse();
    Command unlockedWriter = unlockedA.enter("write", "mix");
    assertThat(unlockedB.callAndFinish("read", "mix")).isEqualTo(RAN);
    unlockedWriter.finish();
  }

  @Test
  void aReadInsideAWriteWorksAndAWriteInsideAReadFailsAtOnceWithTheReason() {
    assertThat(a.callAndFinish("write/read/write", "nest")).isEqualTo(RAN);
    assertThat(a.callAndFinish("read/write", "nest"))
        .contains("LockException", "inside a call that holds the read lock");
    assertThat(b.callAndFinish("write", "nest")).isEqualTo(RAN);
  }

  @Test
  void anInterruptedWaiterAddsNoPermitAndAChangedCountTakesEffect() {
    List<Command> holders =
        List.of(a.enter("semaphore", "p"), a.enter("semaphore", "p"), b.enter("semaphore", "p"));
    Command refused = b.call("semaphore", "p");
    awaitWaiters("pool:p", 1);
    assertThat(refused.signal("interrupt").outcome()).startsWith("interrupted, " + BUSY);
    assertThat(b.call("semaphore", "p").signal("interrupt").outcome()).contains(BUSY);

    assertThat(c.callAndFinish("semaphore", "p")).isEqualTo(RAN);
    holders.forEach(Command::finish);
  }

  @Test
  void oppositeTransfersNeverDeadlock() {
    BodyIntervals intervals =
        BodyIntervals.of(
            a.send("race", "transfer", "1,2", 2, 500), b.send("race", "transfer", "2,1", 2, 500));
    assertThat(intervals.intervals()).hasSize(2000);
    assertThat(intervals.maxConcurrent()).isOne();
  }

  @Test
  void aPartlyAcquiredKeySetIsReleasedAndAnOversizedOneIsRefused() {
    Command holder = a.enter("transfer", "150");
    assertThat(b.callAndFinish("transferSoon", "100..199"))
        .startsWith(BUSY)
        .contains("account:150");
    assertThat(redis.jedis().keys("lockweave:account:*")).containsExactly("lockweave:account:150");
    holder.finish();
    assertThat(b.callAndFinish("transfer", "1..10001"))
        .contains("LockKeyException")
        .containsPattern("10,?000");
  }

  @Test
  void dedupeTurnsARepeatAwayAfterTheCallUnlessItThrew() {
    assertThat(a.enter("dedupe", "pay").signal("throw").outcome()).contains("from the body");
    Command first = b.enter("dedupe", "pay");
    assertThat(a.callAndFinish("dedupe", "pay")).startsWith(BUSY);
    first.finish();
    assertThat(a.callAndFinish("dedupe", "pay")).startsWith(BUSY);
    assertThat(a.callAndFinish("dedupe/dedupe", "self")).startsWith(BUSY);
    assertThat(
            List.of(
                unlockedA.callAndFinish("dedupe", "pay"), unlockedB.callAndFinish("dedupe", "pay")))
        .containsOnly(RAN);
  }

  @Test
  void preventRepeatTellsCallsApartByTheirContentsAndUser() {
    assertThat(a.send("call", "order", "Aa", "u1").finish()).isEqualTo(RAN);
    assertThat(b.send("call", "order", "Aa", "u1").finish())
        .isEqualTo(BUSY + ": Already submitted");
    assertThat(b.send("call", "order", "BB", "u1").finish()).isEqualTo(RAN);
    assertThat(b.send("call", "order", "Aa", "u2").finish()).isEqualTo(RAN);
  }

  @Test
  void onceStaysTakenAfterAFailure() {
    a.enter("once", "report").signal("throw").outcome();
    Command repeat = b.call("once", "report");
    assertThat(repeat.outcome()).isEqualTo(RAN);
    assertThat(repeat.hasEntered()).isFalse();
  }

  @Test
  void aTimerJobOnThreeStaggeredNodesRunsOncePerPeriod() {
    long first = System.currentTimeMillis() + 500;
    List<Command> locked =
        List.of(scheduleJob(a, first), scheduleJob(b, first + 200), scheduleJob(c, first + 400));
    List<Command> unlocked =
        List.of(scheduleJob(unlockedA, first), scheduleJob(unlockedB, first + 200));
    assertThat(periods(locked)).containsExactly("0", "1", "2");
    assertThat(periods(unlocked)).containsExactly("0", "0", "1", "1", "2", "2");
  }

  private static Command scheduleJob(AppNode node, long first) {
    return node.send("schedule", "tick", first, 2000, 3);
  }

  private static Stream<String> periods(List<Command> timers) {
    return timers.stream()
        .flatMap(timer -> Stream.of(timer.value().split(" ")))
        .filter(period -> !period.isEmpty())
        .sorted();
  }

  @Test
  void aPerUserLockIsOnlyThatUsersAndAMissingUserFailsTheCall() {
    Command holder = a.send("call", "perUser", "-", "u1").awaitEntered();
    assertThat(b.send("call", "perUser", "-", "u1").finish()).startsWith(BUSY);
    assertThat(b.send("call", "perUser", "-", "u2").finish()).isEqualTo(RAN);
    assertThat(b.callAndFinish("perUser", "-")).contains("LockKeyException", "per-user", "user");
    holder.finish();
  }

  @Test
  void observingLetsBothCallsRunAndLogsTheOverlapAcrossNodes() {
    Command first = a.enter("observed", "watch");
    eventually(() -> redis.jedis().exists("lockweave-observe:lockweave:observed:watch"));
    assertThat(b.callAndFinish("observed", "watch")).isEqualTo(RAN);
    assertThat(b.jvm.awaitErrorLine("would have held back"))
        .contains("lockweave:observed:watch", first.id);
    assertThat(redis.jedis().exists("lockweave:observed:watch")).isFalse();
    first.finish();
  }

  @Test
  void tenThousandInterruptedCallsKeepTheirFlagNeverOverlapAndLeaveNoKey() {
    BodyIntervals intervals =
        BodyIntervals.of(
            a.send("interruptedRace", "exclusive", "interrupted", 5000),
            b.send("interruptedRace", "exclusive", "interrupted", 5000));
    assertThat(intervals.maxConcurrent()).isOne();
    assertThat(intervals.intervals().size()).isBetween(1, 9999);
    assertThat(redis.jedis().keys("*interrupted*")).isEmpty();
  }
}
