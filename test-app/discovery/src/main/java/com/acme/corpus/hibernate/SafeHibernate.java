package com.acme.corpus.hibernate;

import javax.persistence.EntityManager;
import javax.persistence.LockModeType;
import javax.persistence.PersistenceContext;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Each public method looks like one of {@link RacingHibernate}, and needs no lock. */
@Service
@Transactional
public class SafeHibernate {
  @PersistenceContext private EntityManager entities;

  public void topUpVersioned(long budgetId, long amount) {
    entities.find(Budget.class, budgetId).balance += amount;
  }

  public void topUpPessimistically(long walletId, long amount) {
    entities.find(Wallet.class, walletId, LockModeType.PESSIMISTIC_WRITE).add(amount);
  }

  public String topUpByQuery(long walletId, long amount) {
    String label = entities.find(Wallet.class, walletId).label;
    entities
        .createQuery("update Wallet set balance = balance + :amount where id = :id")
        .setParameter("amount", amount)
        .setParameter("id", walletId)
        .executeUpdate();
    return label;
  }

  public void subscribeBlindly(String email) {
    entities.persist(Subscriber.of(email));
  }
}
