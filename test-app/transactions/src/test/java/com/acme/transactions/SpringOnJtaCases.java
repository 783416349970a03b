package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.LockLostException;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionManager;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.jta.JtaTransactionManager;

/** Spring's transactions on top of JTA's, so that a call is part of two at once. */
class SpringOnJtaCases extends StepTracingCases {
  private final TransactionManager jta = com.arjuna.ats.jta.TransactionManager.transactionManager();
  private final LockedService service;

  SpringOnJtaCases() {
    org.springframework.transaction.TransactionManager spring = new JtaTransactionManager(jta);
    var factory = new ProxyFactory(new LockedService());
    factory.setProxyTargetClass(true);
    factory.addAdvice(
        new TransactionInterceptor(spring, new AnnotationTransactionAttributeSource()));
    service = (LockedService) factory.getProxy();
  }

  private void body() throws Exception {
    step("body");
    jta.getTransaction()
        .registerSynchronization(
            new Synchronization() {
              @Override
              public void beforeCompletion() {
                step("commit");
              }

              @Override
              public void afterCompletion(int status) {
                if (status != Status.STATUS_COMMITTED) {
                  step("rollback");
                }
              }
            });
  }

  @Test
  void aNewTransactionReleasesAtItsOwnCommit() throws Exception {
    service.unlocked(
        () -> {
          service.requiresNew(id, this::body);
          step("returned");
        });
    assertSteps("[body] [commit] returned end");
  }

  @Test
  void theLockOutlastsSpringsPartOfATransactionThatJtaBegan() throws Exception {
    jta.begin();
    service.transactional(id, this::body);
    step("between");
    service.unlocked(() -> service.plain(id, Work.NONE));
    jta.commit();
    assertSteps("[body] [between] [commit] end");
  }

  @Test
  void aTransactionWhoseLockWasLostIsRolledBack() {
    Work losing =
        () -> {
          body();
          deleteLock();
        };
    assertThatThrownBy(() -> service.transactional(id, losing))
        .isInstanceOf(LockLostException.class);
    assertSteps("[body] rollback end");
  }
}
