package com.acme.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.lockweave.LockBusyException;
import dev.lockweave.LockLostException;
import dev.lockweave.harness.Child;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/** What holds for a locked method in its caller's transaction, whichever library began that. */
public abstract class CallersTransactionCases extends AccountCases {
  private static final int THREADS = 4;
  private static final int DEPOSITS_PER_THREAD = 25;

  protected CallersTransactionCases() {
    super(Database.POSTGRES);
  }

  protected abstract UnitOfWork begin() throws Exception;

  @Test
  void theLockLastsUntilTheCommit() throws Exception {
    try (UnitOfWork unit = begin()) {
      Locked.run(id, () -> unit.deposit(id));
      assertThat(isLocked()).isTrue();
      unit.commit();
      assertThat(isLocked()).isFalse();
    }
    assertThat(balance()).isEqualTo(1);
  }

  @Test
  void aSecondCallReentersAndARollbackReleases() throws Exception {
    try (UnitOfWork unit = begin()) {
      Locked.run(id, () -> unit.deposit(id));
      Locked.run(id, () -> unit.deposit(id));
      assertThat(isLocked()).isTrue();
      unit.rollback();
      assertThat(isLocked()).isFalse();
    }
    assertThat(balance()).isZero();
  }

  @Test
  void aRollbackToASavepointReleasesNothing() throws Exception {
    try (UnitOfWork unit = begin()) {
      unit.execute("savepoint before");
      Locked.run(id, () -> unit.deposit(id));
      unit.execute("rollback to savepoint before");
      assertThat(isLocked()).isTrue();
      unit.commit();
      assertThat(isLocked()).isFalse();
    }
    assertThat(balance()).isZero();
  }

  @Test
  void closingWithoutACommitReleases() throws Exception {
    try (UnitOfWork unit = begin()) {
      Locked.run(id, () -> unit.deposit(id));
    }
    awaitRelease();
    assertThat(balance()).isZero();
  }

  @Test
  void aTransactionThatTheBodyBeginsKeepsTheLock() throws Exception {
    UnitOfWork[] unit = new UnitOfWork[1];
    Locked.run(id, () -> (unit[0] = begin()).deposit(id));
    try (UnitOfWork open = unit[0]) {
      assertThat(isLocked()).isTrue();
      open.commit();
      assertThat(isLocked()).isFalse();
    }
  }

  @Test
  void aRollbackFreesADedupeAndACommitDoesNot() throws Exception {
    try (UnitOfWork unit = begin()) {
      Locked.dedupe(id, () -> unit.deposit(id));
      assertThatThrownBy(() -> Locked.dedupe(id, () -> {})).isInstanceOf(LockBusyException.class);
      unit.rollback();
    }
    try (UnitOfWork unit = begin()) {
      Locked.dedupe(id, () -> unit.deposit(id));
      unit.commit();
    }
    assertThatThrownBy(() -> Locked.dedupe(id, () -> {})).isInstanceOf(LockBusyException.class);
    assertThat(balance()).isEqualTo(1);
  }

  @Test
  void aLockLostAfterTheReturnStopsTheCommit() throws Exception {
    try (UnitOfWork unit = begin()) {
      Locked.run(id, () -> unit.deposit(id));
      loseTheLock();
      assertThat(causes(catchThrowable(unit::commit)))
          .hasAtLeastOneElementOfType(LockLostException.class);
    }
    assertThat(balance()).isZero();
  }

  @Test
  void aLostLockStopsACommitInsideTheBody() throws Exception {
    Work body =
        () -> {
          try (UnitOfWork unit = begin()) {
            unit.deposit(id);
            loseTheLock();
            unit.commit();
          }
        };
    assertThat(causes(catchThrowable(() -> Locked.run(id, body))))
        .hasAtLeastOneElementOfType(LockLostException.class);
    assertThat(balance()).isZero();
  }

  @Test
  void aThreadThatDiesLosesItsLockAndItsCommit() throws Exception {
    FutureTask<UnitOfWork> task =
        new FutureTask<>(
            () -> {
              UnitOfWork unit = begin();
              Locked.run(id, () -> unit.deposit(id));
              return unit;
            });
    new Thread(task).start();
    try (UnitOfWork unit = task.get()) {
      awaitRelease();
      assertThatThrownBy(unit::commit).hasStackTraceContaining("its thread has died");
    }
    assertThat(balance()).isZero();
  }

  // The forking test runs each of these in two JVMs at once, and then counts the deposits.

  @Test
  void race() throws Exception {
    race((account, unit) -> Locked.run(account, () -> unit.deposit(account)));
  }

  @Test
  void raceAfterAnEarlierRead() throws Exception {
    race(
        (account, unit) -> {
          unit.read(account);
          Locked.run(account, () -> unit.deposit(account));
        });
  }

  @Test
  void raceWithReleaseOnReturn() throws Exception {
    race(
        (account, unit) -> {
          Locked.runUntilReturn(account, () -> unit.deposit(account));
          // The rest of the caller's work.
          Thread.sleep(5);
        });
  }

  private interface Deposit {
    void make(long account, UnitOfWork unit) throws Exception;
  }

  private void race(Deposit deposit) throws Exception {
    begin().close();
    long account = meetTheOtherNode();
    Callable<Void> customer =
        () -> {
          for (int i = 0; i < DEPOSITS_PER_THREAD; i++) {
            try (UnitOfWork unit = begin()) {
              deposit.make(account, unit);
              unit.commit();
            }
          }
          return null;
        };
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Void> done : threads.invokeAll(Collections.nCopies(THREADS, customer))) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private static long meetTheOtherNode() {
    try (Jedis redis = redis()) {
      redis.incr("racers");
      await()
          .atMost(Child.PATIENCE)
          .pollInSameThread()
          .until(() -> redis.get("racers").equals("2"));
      return Long.parseLong(redis.get("contested-account"));
    }
  }
}
