package com.acme.transactions;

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
import org.junit.jupiter.api.Test;
import org.springframework.aop.support.AopUtils;
import org.springframework.transaction.interceptor.TransactionAspectSupport;

/** A locked method that Spring begins a transaction for. */
@SuppressWarnings("unchecked")
class OwnTransactionCases extends SpringTransactionCases {
  private static final String IN_ORDER = "[begin] [body] [commit] end";

  @Test
  void theLockSurroundsTheTransactionOfACglibProxy() throws Exception {
    assertThat(AopUtils.isCglibProxy(SERVICE)).isTrue();
    SERVICE.transactional(id, this::body);
    assertSteps(IN_ORDER);
  }

  @Test
  void theLockSurroundsTheTransactionOfAJdkProxy() throws Exception {
    GenericService<String> proxy =
        (GenericService<String>)
            SpringContexts.createService(false, SpringContexts.Annotations.class);
    assertThat(AopUtils.isJdkDynamicProxy(proxy)).isTrue();
    proxy.transactional(id, this::body);
    assertSteps(IN_ORDER);
  }

  @Test
  void theLockSurroundsTheTransactionOfXmlAdvice() throws Exception {
    for (boolean cglib : new boolean[] {false, true}) {
      ((GenericService<String>) SpringContexts.createService(cglib)).plain(id, this::body);
      assertSteps(IN_ORDER);
    }
  }

  @Test
  void theLockOutlastsARollback() {
    assertThatThrownBy(() -> SERVICE.transactional(id, this::failingBody))
        .isInstanceOf(ArithmeticException.class);
    assertSteps("[begin] [body] [rollback] end");
  }

  @Test
  void aSkippedCallBeginsNoTransaction() throws Exception {
    holdAsAnotherNode();
    SERVICE.skipping(id, this::body);
    assertSteps("[end]");
  }

  @Test
  void aWaiterHoldsNoConnection() throws Exception {
    CountDownLatch proceed = new CountDownLatch(1);
    List<Thread> callersTransaction = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      Callable<Object> call =
          () -> {
            SERVICE.transactional(
                id,
                () -> {
                  proceed.await();
                  body();
                });
            return null;
          };
      callersTransaction.add(new Thread(new FutureTask<>(call)));
    }
    callersTransaction.forEach(Thread::start);
    await().until(() -> callersTransaction.stream().allMatch(OwnTransactionCases::isParked));
    await().until(() -> SpringContexts.POOL.getActiveConnections() > 0);
    assertRows(0);
    assertThat(SpringContexts.POOL.getActiveConnections()).isEqualTo(1);
    proceed.countDown();
    for (Thread caller : callersTransaction) {
      caller.join();
    }
    assertRows(20);
  }

  private static boolean isParked(Thread thread) {
    return thread.getState().name().endsWith("WAITING");
  }

  @Test
  void anAsyncMethodLocksAroundItsTransactionOnItsOwnThread() throws Exception {
    CountDownLatch proceed = new CountDownLatch(1);
    Future<String> result =
        SERVICE.async(
            id,
            () -> {
              proceed.await();
              body();
            });
    await().until(this::isHeld);
    proceed.countDown();
    assertThat(result.get()).isEqualTo("done");
    assertSteps(IN_ORDER);
  }

  @Test
  void aTransactionWhoseLockWasLostIsRolledBack() {
    assertThatThrownBy(() -> SERVICE.transactional(id, this::losingBody))
        .isInstanceOf(LockLostException.class)
        .hasMessageContaining(id);
    assertRows(0);
  }

  @Test
  void aLossStopsTheCommitAfterACheckedExceptionButDoesNotReplaceIt() {
    IOException own = new IOException();
    Work work =
        () -> {
          losingBody();
          throw own;
        };
    assertThatThrownBy(() -> SERVICE.transactional(id, work)).isSameAs(own);
    assertRows(0);
  }

  @Test
  void aTransactionBegunInsideALockedCallDoesNotCommitWithoutTheLock() throws Exception {
    SERVICE.plain(id, () -> inTemplate(this::body));
    assertThatThrownBy(() -> SERVICE.plain(id, () -> inTemplate(this::losingBody)))
        .isInstanceOf(LockLostException.class);
    assertRows(1);
  }

  @Test
  void onLostLogLetsTheTransactionCommit() throws Exception {
    SERVICE.loggingLoss(id, this::losingBody);
    assertRows(1);
  }

  @Test
  void aBodyDoesNotStartIfItsLockExpiredWhileTheTransactionBegan() {
    SpringContexts.stepListener = step -> awaitFree();
    assertThatThrownBy(() -> SERVICE.shortLease(id, this::body))
        .isInstanceOf(LockLostException.class);
    assertRows(0);
  }

  private void losingBody() {
    body();
    deleteLock();
  }

  @Test
  void anObservedCallCommitsWhileAnotherHasTheLock() throws Exception {
    holdAsAnotherNode();
    SERVICE.observed(id, () -> SERVICE.observed(id, this::body));
    inTemplate(() -> SERVICE.observed(id, this::body));
    assertRows(2);
  }

  @Test
  void aDedupeWindowOutlastsACommitButNotARollback() throws Exception {
    assertThatThrownBy(() -> SERVICE.order(id, this::failingBody))
        .isInstanceOf(ArithmeticException.class);
    SERVICE.order(id, () -> TransactionAspectSupport.currentTransactionStatus().setRollbackOnly());
    SERVICE.order(id, this::body);
    assertThatThrownBy(() -> SERVICE.order(id, this::body)).isInstanceOf(LockBusyException.class);
    assertRows(1);
  }

  @Test
  void aOnceWindowOutlastsARollback() throws Exception {
    assertThatThrownBy(() -> SERVICE.job(id, this::failingBody))
        .isInstanceOf(ArithmeticException.class);
    SERVICE.job(id, this::body);
    assertRows(0);
  }
}
