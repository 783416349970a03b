package com.acme.bank.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lockweave.LockBusyException;
import dev.lockweave.LockLostException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.springframework.aop.support.AopUtils;
import org.springframework.transaction.interceptor.TransactionAspectSupport;

/** A locked method that Spring begins a transaction for. */
@SuppressWarnings("unchecked")
public class OwnTransaction extends SpringChecks {
  private static final String IN_ORDER = "[begin] [body] [commit] end";

  public void theLockSurroundsTheTransactionOfACglibProxy() throws Exception {
    assertThat(AopUtils.isCglibProxy(TELLER)).isTrue();
    TELLER.transactional(id, this::body);
    assertSteps(IN_ORDER);
  }

  public void theLockSurroundsTheTransactionOfAJdkProxy() throws Exception {
    Desk<String> desk = (Desk<String>) Branch.teller(false, Branch.Annotations.class);
    assertThat(AopUtils.isJdkDynamicProxy(desk)).isTrue();
    desk.transactional(id, this::body);
    assertSteps(IN_ORDER);
  }

  public void theLockSurroundsTheTransactionOfXmlAdvice() throws Exception {
    for (boolean cglib : new boolean[] {false, true}) {
      ((Desk<String>) Branch.teller(cglib)).plain(id, this::body);
      assertSteps(IN_ORDER);
    }
  }

  public void theLockOutlastsARollback() {
    assertThatThrownBy(() -> TELLER.transactional(id, this::failingBody))
        .isInstanceOf(ArithmeticException.class);
    assertSteps("[begin] [body] [rollback] end");
  }

  public void aSkippedCallBeginsNoTransaction() throws Exception {
    occupy();
    TELLER.skipping(id, this::body);
    assertSteps("[end]");
  }

  public void aWaiterHoldsNoConnection() throws Exception {
    CountDownLatch go = new CountDownLatch(1);
    List<Thread> callers = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      Callable<Object> call =
          () -> {
            TELLER.transactional(
                id,
                () -> {
                  go.await();
                  body();
                });
            return null;
          };
      callers.add(new Thread(new FutureTask<>(call)));
    }
    callers.forEach(Thread::start);
    await().until(() -> callers.stream().allMatch(OwnTransaction::isParked));
    await().until(() -> Branch.POOL.getActiveConnections() > 0);
    assertRows(0);
    assertThat(Branch.POOL.getActiveConnections()).isEqualTo(1);
    go.countDown();
    for (Thread caller : callers) {
      caller.join();
    }
    assertRows(20);
  }

  private static boolean isParked(Thread thread) {
    return thread.getState().name().endsWith("WAITING");
  }

  public void anAsyncMethodLocksAroundItsTransactionOnItsOwnThread() throws Exception {
    CountDownLatch go = new CountDownLatch(1);
    Future<String> result =
        TELLER.async(
            id,
            () -> {
              go.await();
              body();
            });
    await().until(this::isHeld);
    go.countDown();
    assertThat(result.get()).isEqualTo("done");
    assertSteps(IN_ORDER);
  }

  public void aTransactionWhoseLockWasLostIsRolledBack() {
    assertThatThrownBy(() -> TELLER.transactional(id, this::losingBody))
        .isInstanceOf(LockLostException.class)
        .hasMessageContaining(id);
    assertRows(0);
  }

  public void aLossStopsTheCommitAfterACheckedExceptionButDoesNotReplaceIt() {
    IOException own = new IOException();
    Work work =
        () -> {
          losingBody();
          throw own;
        };
    assertThatThrownBy(() -> TELLER.transactional(id, work)).isSameAs(own);
    assertRows(0);
  }

  public void aTransactionBegunInsideALockedCallDoesNotCommitWithoutTheLock() throws Exception {
    TELLER.plain(id, () -> inTemplate(this::body));
    assertThatThrownBy(() -> TELLER.plain(id, () -> inTemplate(this::losingBody)))
        .isInstanceOf(LockLostException.class);
    assertRows(1);
  }

  public void onLostLogLetsTheTransactionCommit() throws Exception {
    TELLER.tolerant(id, this::losingBody);
    assertRows(1);
  }

  public void aBodyDoesNotStartIfItsLockWentWhileTheTransactionBegan() {
    Branch.steps = step -> awaitFree();
    assertThatThrownBy(() -> TELLER.hurried(id, this::body)).isInstanceOf(LockLostException.class);
    assertRows(0);
  }

  private void losingBody() {
    body();
    loseLock();
  }

  public void anObservedCallCommitsWhileAnotherHasTheLock() throws Exception {
    occupy();
    TELLER.observed(id, () -> TELLER.observed(id, this::body));
    inTemplate(() -> TELLER.observed(id, this::body));
    assertRows(2);
  }

  public void aDedupeWindowOutlastsACommitButNotARollback() throws Exception {
    assertThatThrownBy(() -> TELLER.order(id, this::failingBody))
        .isInstanceOf(ArithmeticException.class);
    TELLER.order(id, () -> TransactionAspectSupport.currentTransactionStatus().setRollbackOnly());
    TELLER.order(id, this::body);
    assertThatThrownBy(() -> TELLER.order(id, this::body)).isInstanceOf(LockBusyException.class);
    assertRows(1);
  }

  public void aOnceWindowOutlastsARollback() throws Exception {
    assertThatThrownBy(() -> TELLER.job(id, this::failingBody))
        .isInstanceOf(ArithmeticException.class);
    TELLER.job(id, this::body);
    assertRows(0);
  }
}
