package dev.lockweave.desk;

import static dev.lockweave.desk.Branch.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.desk.Branch.Order;
import dev.lockweave.harness.RedisServer;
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
  private static Branch a;
  private static Branch b;
  private static Branch c;
  private static Branch bareA;
  private static Branch bareB;

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
    a = Branch.on(redis.url());
    b = Branch.on(redis.url());
    c = Branch.on(redis.url(), "PERMITS=4");
    bareA = Branch.withoutAgent();
    bareB = Branch.withoutAgent();
    Stream.of(a, b, c)
        .forEach(branch -> assertThat(branch.pass("exclusive", "warm")).isEqualTo(RAN));
  }

  @AfterAll
  static void stop() {
    Stream.of(a, b, c, bareA, bareB).forEach(Branch::close);
    redis.close();
  }

  private static Stays race(Branch one, Branch other, String method) {
    return Stays.of(
        one.order("race", method, "race", 6, 40), other.order("race", method, "race", 6, 40));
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
    Stays locked = race(a, b, method);
    assertThat(locked.spans()).hasSize(480);
    assertThat(locked.mostAtOnce()).isEqualTo(limit);
    assertThat(race(bareA, bareB, method).mostAtOnce()).isGreaterThan(limit);
  }

  @Test
  void anExclusiveLockIsAHashAtTheDocumentedKeyAndARefusalNamesRuleKeyAndHolder() {
    Order holder = a.enter("exclusive", "sku-1");
    assertThat(redis.jedis().type("lockweave:exclusive:sku-1")).isEqualTo("hash");
    assertThat(b.pass("impatient", "sku-1"))
        .startsWith(BUSY)
        .contains(
            "'exclusive'",
            "lockweave:exclusive:sku-1",
            "thread '" + holder.id + "'",
            "pid " + a.jvm.pid(),
            "waited");
    assertThat(b.pass("impatient", "sku-2")).isEqualTo(RAN);

    assertThat(holder.send("throw").outcome())
        .isEqualTo("threw java.lang.IllegalStateException: from the body");
    assertThat(b.pass("impatient", "sku-1")).isEqualTo(RAN);
  }

  @Test
  void aBusyCallIsAnsweredAsItsRuleSays() {
    Order holder = a.enter("exclusive", "answers");
    assertThat(b.pass("fallback", "answers")).isEqualTo("returned -1");
    assertThat(b.pass("skip", "answers")).isEqualTo("returned []");
    assertThat(b.pass("ownException", "answers"))
        .isEqualTo("threw com.acme.desk.Desk$TryLater: 请稍后再试");
    assertThat(b.pass("conditional", "answers")).startsWith(BUSY);
    holder.finish();
    assertThat(b.pass("fallback", "answers")).isEqualTo("returned 1");
  }

  @Test
  void aFalseConditionAndARuleThatIsOffTakeNoLock() {
    for (String method : List.of("conditional", "off")) {
      Order first = a.enter(method, "free");
      assertThat(redis.jedis().keys("*free*")).isEmpty();
      assertThat(b.pass(method, "free")).isEqualTo(RAN);
      first.finish();
    }
  }

  @Test
  void aNestedCallReentersAndTheSecondOfTwoRulesUndoesTheFirst() {
    assertThat(a.pass("exclusive/impatient/impatient", "nest")).isEqualTo(RAN);
    Order holder = a.enter("exclusive", "two");
    assertThat(b.pass("twoRules", "two")).startsWith(BUSY);
    holder.finish();
    assertThat(b.enter("twoRules", "two").finish()).isEqualTo(RAN);
  }

  @Test
  void aFairLockServesInOrderOfArrivalPastWaitersThatLeftOrDied() {
    Order holder = a.enter("fair", "queue");
    List<Order> waiters = new ArrayList<>();
    try (Branch doomed = Branch.on(redis.url())) {
      for (Branch branch : List.of(b, doomed, a, c, b, a, c, b)) {
        waiters.add(branch.call("fair", "queue"));
        String places = Integer.toString(waiters.size());
        eventually(() -> places.equals(redis.jedis().hget("lockweave:fair:queue", "tail")));
      }
      doomed.jvm.kill();
    }
    waiters.remove(1);
    assertThat(waiters.remove(2).send("interrupt").outcome()).contains(BUSY);

    holder.finish();
    while (!waiters.isEmpty()) {
      eventually(() -> waiters.stream().anyMatch(Order::hasEntered));
      assertThat(waiters).filteredOn(Order::hasEntered).containsExactly(waiters.get(0));
      waiters.remove(0).finish();
    }
  }

  @Test
  void readersShareAndAWriterIsAlone() {
    Order first = a.enter("read", "page");
    Order second = b.enter("read", "page");
    Order writer = c.call("write", "page");
    awaitWaiters("shared:page", 1);
    first.finish();
    assertThat(writer.hasEntered()).isFalse();
    second.finish();
    writer.entered().finish();

    Order reads = a.order("race", "read", "mix", 2, 100);
    Order writes = b.order("race", "write", "mix", 2, 100);
    assertThat(Stays.of(reads).overlap(Stays.of(writes))).isFalse();
    Order bareWriter = bareA.enter("write", "mix");
    assertThat(bareB.pass("read", "mix")).isEqualTo(RAN);
    bareWriter.finish();
  }

  @Test
  void aReadInsideAWriteWorksAndAWriteInsideAReadFailsAtOnceWithTheReason() {
    assertThat(a.pass("write/read/write", "nest")).isEqualTo(RAN);
    assertThat(a.pass("read/write", "nest"))
        .contains("LockException", "inside a call that holds the read lock");
    assertThat(b.pass("write", "nest")).isEqualTo(RAN);
  }

  @Test
  void anInterruptedWaiterAddsNoPermitAndAChangedCountTakesEffect() {
    List<Order> holders =
        List.of(a.enter("semaphore", "p"), a.enter("semaphore", "p"), b.enter("semaphore", "p"));
    Order refused = b.call("semaphore", "p");
    awaitWaiters("pool:p", 1);
    assertThat(refused.send("interrupt").outcome()).startsWith("interrupted, " + BUSY);
    assertThat(b.call("semaphore", "p").send("interrupt").outcome()).contains(BUSY);

    assertThat(c.pass("semaphore", "p")).isEqualTo(RAN);
    holders.forEach(Order::finish);
  }

  @Test
  void oppositeTransfersNeverDeadlock() {
    Stays stays =
        Stays.of(
            a.order("race", "transfer", "1,2", 2, 500), b.order("race", "transfer", "2,1", 2, 500));
    assertThat(stays.spans()).hasSize(2000);
    assertThat(stays.mostAtOnce()).isOne();
  }

  @Test
  void aSetThatCannotBeHadWholeIsUndoneAndTooLargeASetIsRefused() {
    Order holder = a.enter("transfer", "150");
    assertThat(b.pass("transferSoon", "100..199")).startsWith(BUSY).contains("account:150");
    assertThat(redis.jedis().keys("lockweave:account:*")).containsExactly("lockweave:account:150");
    holder.finish();
    assertThat(b.pass("transfer", "1..10001"))
        .contains("LockKeyException")
        .containsPattern("10,?000");
  }

  @Test
  void dedupeTurnsARepeatAwayAfterTheCallUnlessItThrew() {
    assertThat(a.enter("dedupe", "pay").send("throw").outcome()).contains("from the body");
    Order first = b.enter("dedupe", "pay");
    assertThat(a.pass("dedupe", "pay")).startsWith(BUSY);
    first.finish();
    assertThat(a.pass("dedupe", "pay")).startsWith(BUSY);
    assertThat(a.pass("dedupe/dedupe", "self")).startsWith(BUSY);
    assertThat(List.of(bareA.pass("dedupe", "pay"), bareB.pass("dedupe", "pay"))).containsOnly(RAN);
  }

  @Test
  void preventRepeatTellsCallsApartByTheirContentsAndUser() {
    assertThat(a.order("call", "order", "Aa", "u1").finish()).isEqualTo(RAN);
    assertThat(b.order("call", "order", "Aa", "u1").finish())
        .isEqualTo(BUSY + ": Already submitted");
    assertThat(b.order("call", "order", "BB", "u1").finish()).isEqualTo(RAN);
    assertThat(b.order("call", "order", "Aa", "u2").finish()).isEqualTo(RAN);
  }

  @Test
  void onceStaysTakenAfterAFailure() {
    a.enter("once", "report").send("throw").outcome();
    Order repeat = b.call("once", "report");
    assertThat(repeat.outcome()).isEqualTo(RAN);
    assertThat(repeat.hasEntered()).isFalse();
  }

  @Test
  void aTimerJobOnThreeStaggeredNodesRunsOncePerPeriod() {
    long first = System.currentTimeMillis() + 500;
    List<Order> locked = List.of(tick(a, first), tick(b, first + 200), tick(c, first + 400));
    List<Order> bare = List.of(tick(bareA, first), tick(bareB, first + 200));
    assertThat(periods(locked)).containsExactly("0", "1", "2");
    assertThat(periods(bare)).containsExactly("0", "0", "1", "1", "2", "2");
  }

  private static Order tick(Branch branch, long first) {
    return branch.order("schedule", "tick", first, 2000, 3);
  }

  private static Stream<String> periods(List<Order> timers) {
    return timers.stream()
        .flatMap(timer -> Stream.of(timer.value().split(" ")))
        .filter(period -> !period.isEmpty())
        .sorted();
  }

  @Test
  void aPerUserLockIsOnlyThatUsersAndAMissingUserFailsTheCall() {
    Order holder = a.order("call", "perUser", "-", "u1").entered();
    assertThat(b.order("call", "perUser", "-", "u1").finish()).startsWith(BUSY);
    assertThat(b.order("call", "perUser", "-", "u2").finish()).isEqualTo(RAN);
    assertThat(b.pass("perUser", "-")).contains("LockKeyException", "per-user", "user");
    holder.finish();
  }

  @Test
  void observingLetsBothCallsRunAndLogsTheOverlapAcrossNodes() {
    Order first = a.enter("observed", "watch");
    eventually(() -> redis.jedis().exists("lockweave-observe:lockweave:observed:watch"));
    assertThat(b.pass("observed", "watch")).isEqualTo(RAN);
    assertThat(b.jvm.awaitErrorLine("would have held back"))
        .contains("lockweave:observed:watch", first.id);
    assertThat(redis.jedis().exists("lockweave:observed:watch")).isFalse();
    first.finish();
  }

  @Test
  void tenThousandInterruptedCallsKeepTheirFlagNeverOverlapAndLeaveNoKey() {
    Stays stays =
        Stays.of(
            a.order("shake", "exclusive", "shaken", 5000),
            b.order("shake", "exclusive", "shaken", 5000));
    assertThat(stays.mostAtOnce()).isOne();
    assertThat(stays.spans().size()).isBetween(1, 9999);
    assertThat(redis.jedis().keys("*shaken*")).isEmpty();
  }
}
