package com.acme.ejb;

import jakarta.annotation.Resource;
import jakarta.ejb.AsyncResult;
import jakarta.ejb.Asynchronous;
import jakarta.ejb.Stateless;
import jakarta.ejb.Timeout;
import jakarta.ejb.Timer;
import jakarta.ejb.TimerConfig;
import jakarta.ejb.TimerService;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.concurrent.Future;

/** The container begins and commits the transaction of each of these methods. */
@Stateless
public class AccountsBean {
  @PersistenceContext private EntityManager entities;
  @Resource private TimerService timers;

  public void deposit(long id) {
    entities.find(Account.class, id).deposit();
  }

  @TransactionAttribute(TransactionAttributeType.REQUIRES_NEW)
  public void depositApart(long id) {
    entities.find(Account.class, id).deposit();
  }

  @Asynchronous
  public Future<Void> depositLater(long id) {
    entities.find(Account.class, id).deposit();
    return new AsyncResult<>(null);
  }

  public void unlockedDeposit(long id) {
    entities.find(Account.class, id).deposit();
  }

  public void startTimer(long id) {
    timers.createSingleActionTimer(0, new TimerConfig(id, false));
  }

  @Timeout
  void onTimer(Timer timer) {
    entities.find(Account.class, timer.getInfo()).deposit();
    entities.createNativeQuery("insert into timer_run values (1)").executeUpdate();
  }

  /** Deposits, and then waits until the test has taken the lock away. */
  public void depositSlowly(long id) throws InterruptedException {
    entities.find(Account.class, id).deposit();
    while (entities.createNativeQuery("select 1 from go_ahead").getResultList().isEmpty()) {
      Thread.sleep(10);
    }
  }
}
