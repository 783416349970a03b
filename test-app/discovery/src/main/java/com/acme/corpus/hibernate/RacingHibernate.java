package com.acme.corpus.hibernate;

import javax.persistence.EntityManager;
import javax.persistence.EntityManagerFactory;
import javax.persistence.PersistenceContext;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Each public method races with itself on another node. */
@Service
public class RacingHibernate {
  @PersistenceContext private EntityManager entities;
  private final SessionFactory sessions;
  private final WalletStore store;

  RacingHibernate(EntityManagerFactory factory, WalletStore store) {
    this.sessions = factory.unwrap(SessionFactory.class);
    this.store = store;
  }

  @Transactional
  public void topUp(long walletId, long amount) {
    entities.find(Wallet.class, walletId).add(amount);
  }

  @Transactional
  public void addBonus(long walletId) {
    entities.find(Wallet.class, walletId).add(25);
  }

  public void topUpInOwnSession(long walletId, long amount) {
    try (Session session = sessions.openSession()) {
      session.beginTransaction();
      session.get(Wallet.class, walletId).add(amount);
      session.getTransaction().commit();
    }
  }

  public void topUpDetached(long walletId, long amount) {
    Wallet wallet = store.load(walletId);
    wallet.add(amount);
    store.save(wallet);
  }

  @Transactional
  public void move(long amount, long source, long target) {
    entities.find(Wallet.class, source).add(-amount);
    entities.find(Wallet.class, target).add(amount);
  }

  @Transactional
  public void subscribe(String email) {
    if (entities
        .createQuery("from Subscriber where email = :email", Subscriber.class)
        .setParameter("email", email)
        .getResultList()
        .isEmpty()) {
      entities.persist(Subscriber.of(email));
    }
  }
}
