package com.acme.bank.checks;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.LockLostException;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionManager;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.jta.JtaTransactionManager;

/** Spring's transactions on top of JTA's, so that a call is part of two at once. */
public class SpringOnJta extends Traced {
  private final TransactionManager jta = com.arjuna.ats.jta.TransactionManager.transactionManager();
  private final Teller teller;

  public SpringOnJta() {
    org.springframework.transaction.TransactionManager spring = new JtaTransactionManager(jta);
    var factory = new ProxyFactory(new Teller());
    factory.setProxyTargetClass(true);
    factory.addAdvice(
        new TransactionInterceptor(spring, new AnnotationTransactionAttributeSource()));
    teller = (Teller) factory.getProxy();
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

  public void aNewTransactionReleasesAtItsOwnCommit() throws Exception {
    teller.unlocked(
        () -> {
          teller.apart(id, this::body);
          step("returned");
        });
    assertSteps("[body] [commit] returned end");
  }

  public void theLockOutlastsSpringsPartOfATransactionThatJtaBegan() throws Exception {
    jta.begin();
    teller.transactional(id, this::body);
    step("between");
    teller.unlocked(() -> teller.plain(id, Work.NONE));
    jta.commit();
    assertSteps("[body] [between] [commit] end");
  }

  public void aTransactionWhoseLockWasLostIsRolledBack() {
    Work losing =
        () -> {
          body();
          loseLock();
        };
    assertThatThrownBy(() -> teller.transactional(id, losing))
        .isInstanceOf(LockLostException.class);
    assertSteps("[body] rollback end");
  }
}
